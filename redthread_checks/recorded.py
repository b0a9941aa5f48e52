"""Whether a scene does its work and keeps its rules, going by its record. None of it blocks."""

from collections.abc import Iterator

from redthread_checks import lexicon, work
from redthread_core import (
    Claim,
    Finding,
    Kind,
    Need,
    Related,
    Scene,
    Scope,
    Severity,
    Skip,
    Span,
    check,
)

#: With fewer gaps than this, a scene is worth mending.
MANY_GAPS = 3

UNMET_OBLIGATION = Kind(
    "unmet_obligation",
    Severity.MINOR,
    Scope.SCENE,
    what="The scene's record has no sign of something that it owes a thread.",
    why="The thread would advance on paper only. If repair fails, the debt enters its next scene.",
    false_alarm="The event is implied and not shown.",
    tags=("owed", "debt"),
    best_effort=True,
)
MISSING_BEAT = Kind(
    "missing_beat",
    Severity.MINOR,
    Scope.SCENE,
    what="The scene's record has no sign of one of its beats or clues.",
    why="Later scenes build on it. If repair fails, the next scene is told.",
    false_alarm="The scene found a better way to the same end.",
    tags=("owed",),
    best_effort=True,
)
OFF_BRIEF = Kind(
    "off_brief",
    Severity.MINOR,
    Scope.SCENE,
    what="A model finds most of the scene's work undone. It is drafted once more, and not patched.",
    why="So many insertions would not make a scene.",
    false_alarm="The author's note, or the author's hand, has taken it elsewhere.",
    tags=("redraft",),
)
BROKEN_PROHIBITION = Kind(
    "broken_prohibition",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A model finds that something the plan forbids here has happened.",
    why="A later scene was counting on it not having happened yet.",
    false_alarm="It is only talked about, or feared.",
    best_effort=True,
)
SECRET_TOLD = Kind(
    "secret_told",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A model finds a secret given away, in any words, before the scene that reveals it.",
    why="The reveal would have nothing left to reveal.",
    false_alarm="A clue or a suspicion that is meant to be there.",
    best_effort=True,
)
DEPARTURE = Kind(
    "departure",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A model finds that the scene goes against the premise, a note or a planned death.",
    why="The author asked for it, or the reader has been told it.",
    false_alarm="A character who lies, or is mistaken.",
    tags=("contradiction",),
    best_effort=True,
)


def _gaps(scene: Scene) -> list[Claim]:
    """One at the scene's end is filled once anything follows it."""
    end = len(scene.text.raw.rstrip())
    missing = scene.record.of("missing")
    return [c for c in missing if "\n" in c.quote or c.start + len(c.quote) == end]


def _is_off_brief(scene: Scene) -> bool:
    gaps, record = len(_gaps(scene)), scene.record
    return record.examined and gaps >= MANY_GAPS and gaps > len(record.of("done"))


def _place(scene: Scene, claim: Claim) -> Span:
    return scene.text.span(claim.start, claim.start + len(claim.quote))


def _require_examined(scene: Scene) -> None:
    if not scene.record.examined:
        raise Skip("the model has not passed the exam for records")


@check(UNMET_OBLIGATION, needs=[Need.SPEC], cases=lexicon.cases("records.obligations"))
def obligations(scene: Scene) -> Iterator[Finding]:
    if not (events := work.owed(scene)):
        raise Skip("the scene owes nothing")
    for event in events:
        if lacking := [claim.text for claim in _gaps(scene) if claim.text in event]:
            message = f"This does not happen: {'; '.join(lacking)}"
            # A finding with no place is offered to no rung.
            whole = None if scene.instructions and _is_off_brief(scene) else scene.text.span()
            yield Finding("unmet_obligation", whole, message, about=event)
    _require_examined(scene)
    if not {claim.text for claim in scene.record.of("done", "missing")}.issuperset(events):
        raise Skip("the record does not account for every obligation")


@check(MISSING_BEAT, OFF_BRIEF, needs=[Need.SPEC], cases=lexicon.cases("records.beats"))
def beats(scene: Scene) -> Iterator[Finding]:
    lacking = [claim.text for claim in _gaps(scene)]
    if _is_off_brief(scene):
        message = f"Most of the scene's work is undone: {'; '.join(lacking)}"
        yield Finding("off_brief", scene.text.span(), message)
        return
    for line in (line for line in lacking if not any(line in event for event in work.owed(scene))):
        yield Finding(
            "missing_beat", scene.text.span(), f"This does not happen: {line}", about=line
        )
    _require_examined(scene)


@check(BROKEN_PROHIBITION, needs=[Need.SPEC], cases=lexicon.cases("records.prohibitions"))
def prohibitions(scene: Scene) -> Iterator[Finding]:
    if not work.forbidden(scene):
        raise Skip("the scene is forbidden nothing")
    _require_examined(scene)
    for claim in scene.record.of("forbidden"):
        message = f"This must not happen here: {claim.text}"
        place = _place(scene, claim)
        yield Finding("broken_prohibition", place, message, about=claim.text, certain=False)


@check(SECRET_TOLD, DEPARTURE, needs=[Need.SPEC], cases=lexicon.cases("records.breaches"))
def breaches(scene: Scene) -> Iterator[Finding]:
    _require_examined(scene)
    for claim in scene.record.of("secret", "departure"):
        place, related = _place(scene, claim), (Related(0, claim.text),)
        if claim.sort == "secret":
            message = "This gives away what a later scene is to reveal."
            yield Finding("secret_told", place, message, related, certain=False)
        else:
            message = "This goes against what is settled."
            yield Finding("departure", place, message, related, about=claim.text, certain=False)
