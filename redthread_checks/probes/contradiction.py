"""A second opinion on pairs of facts that code has no rule for."""

from collections.abc import Iterator
from itertools import islice

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import NOW, agree, between, standing, stated, text_of
from redthread_checks.probes.judging import affirms, wording
from redthread_core import (
    Case,
    Fact,
    FactKind,
    Finding,
    Kind,
    Need,
    Scene,
    Scope,
    Severity,
    Skip,
    check,
)

PAIRS = 6
#: How many characters on either side of a fact the model is shown.
AROUND = 250
_OUR_READERS = ("attributes", "extraction")
_UNRULED = ("occupation", "birthplace", "beard")

JUDGED = Kind(
    "continuity_judged",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A model finds a conflict between two statements that code has no rule for, such as "
    "someone's occupation, birthplace or beard.",
    why="Code can see that they differ, but not whether both can be true.",
    false_alarm="People change jobs, and shave.",
    tags=("contradiction",),
    best_effort=True,
)


def _has_no_rule(fact: Fact, scene: Scene) -> bool:
    foreign = fact.reader not in _OUR_READERS and fact.kind is FactKind.DETAIL
    # In a planned book, the call that made the record was shown the earlier facts.
    held = scene.planned and any(record.examined for record in scene.records)
    return foreign or (fact.predicate in _UNRULED and not held)


def _differing(scene: Scene) -> Iterator[tuple[Fact, Fact]]:
    for new in stated(scene, NOW, lambda predicate: True):
        old = standing(scene, new) if _has_no_rule(new, scene) else None
        if old and old.quote and not agree(new.predicate, new.object, old.object):
            yield new, old


def _passage(scene: Scene, fact: Fact) -> str:
    """A fact's words with the sentences around them, which may excuse the difference."""
    text, end = text_of(scene, fact), fact.start + len(fact.quote)
    paragraphs = text.paragraphs_around(text.span(fact.start, end))
    near = text.span(max(paragraphs.start, fact.start - AROUND), min(paragraphs.end, end + AROUND))
    return text.sentences_around(near).text


def _controls() -> list[Case]:
    return [
        Case(
            row["later"],
            JUDGED.id if row["contradicts"] else "",
            earlier=(row["earlier"],),
            note=row["why"],
            facts=tuple(
                {
                    "scene": scene,
                    "subject": row["subject"],
                    "predicate": row["topic"],
                    "object": value,
                }
                for scene, value in ((1, "one"), (2, "another"))
            ),
        )
        for row in lexicon.rows("contradictions.control")
    ]


@check(JUDGED, needs=[Need.FACTS, Need.MODEL], cases=_controls, version="2")
def contradictions(scene: Scene) -> Iterator[Finding]:
    if not (pairs := list(islice(_differing(scene), PAIRS))):
        raise Skip("no two facts differ that code has no rule for")
    for new, old in pairs:
        question, before = wording("contradicts", subject=new.subject), _passage(scene, old)
        both = wording("pair", earlier=before, later=_passage(scene, new))
        restated = wording("pair", earlier=before, later=before)
        if affirms(scene.model, both, question, (restated, question)):
            yield Finding("continuity_judged", *between(scene, new, old, certain=False))
