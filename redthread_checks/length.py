"""Whether a scene is all there: its length, and its last sentence."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.displayed import displayed
from redthread_core import Finding, Kind, Need, Scene, Scope, Severity, check

SHORT_UNDER = 0.5
LONG_OVER = 1.15
RUNAWAY_OVER = 2.0

EMPTY = Kind(
    "empty_scene",
    Severity.BLOCKER,
    Scope.SCENE,
    what="The scene has no words.",
    why="An empty scene draws no other finding, and would otherwise pass.",
    false_alarm="A chapter left blank on purpose.",
    by_eye="There is no text.",
)
TOO_SHORT = Kind(
    "too_short",
    Severity.MAJOR,
    Scope.SCENE,
    what="The scene is under half its planned length.",
    why="So short a scene has been summarised, or has stopped before its work is done.",
    false_alarm="The scene needed fewer words than planned; lower its `words`.",
    side_effect=True,
)
TOO_LONG = Kind(
    "too_long",
    Severity.MINOR,
    Scope.SCENE,
    what="The scene is over 115% of its planned length.",
    why="Later scenes aim lower to make up for it.",
    false_alarm="The scene earned its length.",
)
RUNAWAY = Kind(
    "runaway",
    Severity.MAJOR,
    Scope.SCENE,
    what="The scene is over twice its planned length.",
    why="A model that runs this far past its brief is writing later scenes, or padding.",
    false_alarm="The scene grew for good reason; raise its `words`.",
)
TRUNCATED = Kind(
    "truncated",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="The scene stops in the middle of a sentence. A dash or a colon counts as an ending.",
    why="The reply hit its token limit, or the stream was cut.",
    false_alarm="An ending that breaks off with no dash, or a letter's signature.",
    name="Unfinished last sentence",
)


@check(EMPTY, TOO_SHORT, TOO_LONG, RUNAWAY, needs=[Need.SPEC], cases=lexicon.cases("form.length"))
def length(scene: Scene) -> Iterator[Finding]:
    words, target, whole = scene.text.word_count, scene.spec.words, scene.text.span()
    message = f"{words} words against {target} planned."
    if not scene.text.words:
        yield Finding("empty_scene", whole, "The scene has no words.")
    elif words < target * SHORT_UNDER:
        yield Finding("too_short", whole, message)
    elif words > target * RUNAWAY_OVER:
        yield Finding("runaway", whole, message)
    elif words > target * LONG_OVER:
        yield Finding("too_long", whole, message)


@check(TRUNCATED, cases=lexicon.cases("form.truncation"))
def truncation(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    if not text.words:
        return
    last = text.sentences[-1]
    ending = last.text.rstrip("*_ ")
    if not ending or not (ending[-1].isalnum() or ending[-1] in ",“‘("):
        return
    # Novelists do end on a signature, a date or a line of verse: short lines of their own.
    own_line = last.start == text.paragraphs[-1].start and not text.is_spoken(last.start)
    set_apart = own_line and (len(ending.split()) < 6 or last.text[-1] in "*_")
    if not scene.planned and text.paragraphs[-1].start in text.derive(displayed):
        return
    if not set_apart or text.words[-1] in lexicon.words("unfinished") or scene.planned:
        yield Finding("truncated", last, "The last sentence is unfinished.")
