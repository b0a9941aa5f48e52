"""Whether a scene does what its threads require, and nothing that they forbid."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.probes.judging import affirms, likeliest_sentence, wording
from redthread_core import Finding, Kind, Need, Scene, Scope, Severity, Skip, check

UNMET_OBLIGATION = Kind(
    "unmet_obligation",
    Severity.MINOR,
    Scope.SCENE,
    what="A model finds no sign of something that the scene owes a thread.",
    why="The thread would advance on paper only. If repair fails, the debt enters its next scene.",
    false_alarm="The event is implied and not shown.",
    tags=("owed", "debt"),
    best_effort=True,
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


def _happens(scene: Scene, event: str) -> bool:
    return affirms(scene.model, scene.text.raw, wording("happens", event=event.rstrip(".")))


@check(UNMET_OBLIGATION, needs=[Need.SPEC, Need.MODEL], cases=lexicon.cases("probes.obligations"))
def obligations(scene: Scene) -> Iterator[Finding]:
    if not scene.owed:
        raise Skip("the scene owes nothing")
    for _, event in scene.owed:
        if not _happens(scene, event):
            yield Finding(
                "unmet_obligation", scene.text.span(), f"This does not happen: {event}", about=event
            )


@check(
    BROKEN_PROHIBITION, needs=[Need.SPEC, Need.MODEL], cases=lexicon.cases("probes.prohibitions")
)
def prohibitions(scene: Scene) -> Iterator[Finding]:
    forbidden = [rule for transition in scene.spec.transitions for rule in transition.prohibitions]
    if not forbidden:
        raise Skip("the scene is forbidden nothing")
    for event in forbidden:
        if _happens(scene, event):
            place = likeliest_sentence(scene, event)
            yield Finding(
                "broken_prohibition", place, "Something forbidden happens here.", about=event
            )
