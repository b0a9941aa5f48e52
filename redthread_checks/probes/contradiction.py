"""A second opinion on pairs of facts that code has no rule for."""

from collections.abc import Iterator
from itertools import islice

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import NOW, agree, between, standing, stated
from redthread_checks.probes.judging import affirms, wording
from redthread_core import Fact, Finding, Kind, Need, Scene, Scope, Severity, check

PAIRS = 6
_UNRULED = ("occupation", "birthplace", "beard")

JUDGED = Kind(
    "continuity_judged",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A model finds that two statements of someone's occupation, birthplace or beard conflict.",
    why="Code can see that they differ, but not whether both can be true.",
    false_alarm="People change jobs, and shave.",
    tags=("contradiction",),
    best_effort=True,
)


def _differing(scene: Scene) -> Iterator[tuple[Fact, Fact]]:
    for new in stated(scene, NOW, _UNRULED.__contains__):
        if (
            (old := standing(scene, new))
            and old.quote
            and not agree(new.predicate, new.object, old.object)
        ):
            yield new, old


@check(JUDGED, needs=[Need.FACTS, Need.MODEL], cases=lexicon.cases("probes.contradictions"))
def contradictions(scene: Scene) -> Iterator[Finding]:
    question = wording("contradicts")
    for new, old in islice(_differing(scene), PAIRS):
        restated = wording("pair", earlier=old.quote, later=old.quote)
        if affirms(
            scene.model,
            wording("pair", earlier=old.quote, later=new.quote),
            question,
            (restated, question),
        ):
            yield Finding("continuity_judged", *between(scene, new, old, certain=False))
