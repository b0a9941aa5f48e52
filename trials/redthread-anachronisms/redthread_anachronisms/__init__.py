"""Period anachronisms: a check, a rung of its own, and an option."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files

from redthread_core import (
    Case,
    Check,
    Edit,
    Finding,
    Kind,
    Repair,
    Rung,
    Scene,
    Scope,
    Severity,
    Skip,
    check,
    hookimpl,
    require_api,
    rung,
)

require_api(1)

INVENTIONS = tomllib.loads(files(__name__).joinpath("inventions.toml").read_text("utf-8"))

ANACHRONISM = Kind(
    "anachronism",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="A thing is named that did not exist in the book's year.",
    why="One zipper can cost a historical novel its reader's trust.",
    false_alarm="Time travel.",
)

_1880 = {"year": 1880}
CASES = [
    Case("Nora lit the flashlight and went down.", "anachronism", "flashlight", options=_1880),
    Case(
        "It was late. A television hummed. Nora slept.", "anachronism", "television", options=_1880
    ),
    Case("Nora lit the flashlight and went down.", options={"year": 1950}),
]


@dataclass(frozen=True)
class Options:
    #: The year in which the book is set.
    year: int | None = None


@check(ANACHRONISM, cases=CASES, languages=["en"])
def anachronisms(scene: Scene) -> Iterator[Finding]:
    if scene.options.year is None:
        raise Skip("set the option `year`")
    for word, invention in INVENTIONS.items():
        if invention["year"] > scene.options.year:
            for span in scene.text.find(rf"\b{word}\b", scene.text.folded):
                message = f"{word!r} dates from about {invention['year']}."
                yield Finding("anachronism", span, message, about=word)


@rung(Scope.SENTENCE, cost=2, handles=["anachronism"])
def backdate(repair: Repair) -> Edit | None:
    """Put the period's word in its place. Where there is none, the built-in rungs take over."""
    span, older = repair.finding.span, INVENTIONS[repair.finding.about].get("instead")
    if span is None or older is None:
        return None
    return Edit(span.start, span.end, older.capitalize() if span.text[0].isupper() else older)


@hookimpl
def redthread_checks() -> list[Check]:
    return [anachronisms]


@hookimpl
def redthread_repairs() -> list[Rung]:
    return [backdate]


@hookimpl
def redthread_options() -> type:
    return Options
