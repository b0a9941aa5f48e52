"""Habits of machine storytelling that no pattern can see."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.probes.judging import ANSWER, answer_to, keyed, wording
from redthread_checks.readers.placing import located
from redthread_core import (
    Finding,
    Kind,
    Need,
    Request,
    Scene,
    Scope,
    Severity,
    Skip,
    check,
    object_schema,
)


def _opinion(kind_id: str, what: str, why: str, false_alarm: str) -> Kind:
    return Kind(kind_id, Severity.MINOR, Scope.SCENE, what, why, false_alarm, tags=("opinion",))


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
    """Every check here sends the same request, so the model answers it once."""
    questions = lexicon.table("probes")["opinions"]
    request = Request(
        "probe",
        wording("opine", passage=scene.text.raw, items=keyed(questions)),
        90 * len(questions),
        system=wording("system"),
        schema=object_schema(**dict.fromkeys(questions, ANSWER)),
    )
    given = answer_to(scene.model, request)[question]
    if given["answer"] == "yes" and not located(scene.text, given["quote"]):
        raise Skip("the model's quote is not in the scene")
    return bool(given["answer"] == "yes")


@check(STATED_THEME, needs=[Need.MODEL], cases=lexicon.cases("probes.themes"), version="2")
def themes(scene: Scene) -> Iterator[Finding]:
    if _says_yes(scene, "stated_theme"):
        yield Finding("stated_theme", None, "The narrator seems to state the moral.")


@check(VAGUE_ALLUSION, needs=[Need.MODEL], cases=lexicon.cases("probes.allusions"), version="2")
def allusions(scene: Scene) -> Iterator[Finding]:
    if _says_yes(scene, "vague_allusion"):
        yield Finding("vague_allusion", None, "Something is alluded to, and not named.")


@check(TIDY_RESOLUTION, needs=[Need.MODEL], cases=lexicon.cases("probes.resolutions"), version="2")
def resolutions(scene: Scene) -> Iterator[Finding]:
    if _says_yes(scene, "tidy_resolution"):
        yield Finding("tidy_resolution", None, "The problem seems to be solved at no cost.")


@check(LOW_TENSION, needs=[Need.MODEL], cases=lexicon.cases("probes.tension"), version="2")
def tension(scene: Scene) -> Iterator[Finding]:
    if not _says_yes(scene, "tension"):
        yield Finding("low_tension", None, "Nothing seems to be at stake.")
