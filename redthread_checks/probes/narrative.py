"""Habits of machine storytelling that no pattern can see."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.probes.judging import affirms, wording
from redthread_core import Finding, Kind, Need, Scene, Scope, Severity, check


def _opinion(kind_id: str, what: str, why: str, false_alarm: str) -> Kind:
    return Kind(kind_id, Severity.MINOR, Scope.SCENE, what, why, false_alarm)


STATED_THEME = _opinion(
    "stated_theme",
    "A model finds the narrator stating the moral.",
    "Machine fiction states its theme far more often than human fiction does.",
    "A fable.",
)
VAGUE_ALLUSION = _opinion(
    "vague_allusion",
    "A model finds a book, song or saying mentioned and not named.",
    "Human writers name things about twice as often.",
    "The character cannot remember the name.",
)
TIDY_RESOLUTION = _opinion(
    "tidy_resolution",
    "A model finds a problem solved at no cost, by an act of will.",
    "An ending that resists nothing feels unearned.",
    "Comedy.",
)
LOW_TENSION = _opinion(
    "low_tension",
    "A model finds nobody in danger, in conflict or in suspense.",
    "Several such scenes together lose the reader.",
    "A rest after a climax.",
)


def _says_yes(scene: Scene, question: str) -> bool:
    return affirms(scene.model, scene.text.raw, wording(question))


@check(STATED_THEME, needs=[Need.MODEL], cases=lexicon.cases("probes.themes"))
def themes(scene: Scene) -> Iterator[Finding]:
    if _says_yes(scene, "stated_theme"):
        yield Finding("stated_theme", None, "The narrator seems to state the moral.")


@check(VAGUE_ALLUSION, needs=[Need.MODEL], cases=lexicon.cases("probes.allusions"))
def allusions(scene: Scene) -> Iterator[Finding]:
    if _says_yes(scene, "vague_allusion"):
        yield Finding("vague_allusion", None, "Something is alluded to, and not named.")


@check(TIDY_RESOLUTION, needs=[Need.MODEL], cases=lexicon.cases("probes.resolutions"))
def resolutions(scene: Scene) -> Iterator[Finding]:
    if _says_yes(scene, "tidy_resolution"):
        yield Finding("tidy_resolution", None, "The problem seems to be solved at no cost.")


@check(LOW_TENSION, needs=[Need.MODEL], cases=lexicon.cases("probes.tension"))
def tension(scene: Scene) -> Iterator[Finding]:
    if not _says_yes(scene, "tension"):
        yield Finding("low_tension", None, "Nothing seems to be at stake.")
