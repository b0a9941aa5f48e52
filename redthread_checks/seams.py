"""The join between scenes. Shown the previous ending, a model hands it back."""

from collections.abc import Iterator

from redthread_checks import lexicon, meant
from redthread_checks.grams import content_words, shared_runs
from redthread_core import Finding, Kind, Related, Scene, Scope, Severity, Skip, Span, Text, check

OPENING_WORDS = 60
PREVIOUS_ENDING_WORDS = 150
CLOSING_WORDS = 30
#: Shorter shared runs are names and idiom.
COPIED_RUN = 7

SEAM_ECHO = Kind(
    "seam_echo",
    Severity.MAJOR,
    Scope.SEAM,
    what="The scene opens with seven or more words from the previous scene's ending.",
    why="The reader gets the same moment twice.",
    false_alarm="A chapter that takes up the last one's closing line.",
    tags=("echo",),
    name="Opening that repeats the last scene",
)
SEAM_TAIL_COPY = Kind(
    "seam_tail_copy",
    Severity.MAJOR,
    Scope.SEAM,
    what="The scene closes with seven or more words of the previous scene's close, "
    "or of the next scene's opening.",
    why="Scenes that end alike read as a formula.",
    false_alarm="A refrain that closes every chapter.",
    name="Ending that repeats the last scene",
)


def _copies(
    scene: Scene, part: slice, other: Text, other_part: slice
) -> Iterator[tuple[Span, Span]]:
    text = scene.text
    offset = part.indices(len(text.words))[0]
    for first, count in shared_runs(text.words[part], other.words[other_part], COPIED_RUN):
        run = text.words[offset + first : offset + first + count]
        source = other.locate(" ".join(run)) or other.locate(" ".join(run[:COPIED_RUN]))
        own = set(range(offset + first, offset + first + count)) - meant.refrain_words(scene)
        if source and len(content_words(run)) >= 3 and len(own) >= COPIED_RUN:
            yield text.word_span(offset + first, count), source


@check(SEAM_ECHO, cases=lexicon.cases("copying.opening_seam"), streams=True)
def opening_seam(scene: Scene) -> Iterator[Finding]:
    if scene.previous is None:
        raise Skip("no scene comes before this one")
    ending = slice(-PREVIOUS_ENDING_WORDS, None)
    for span, source in _copies(scene, slice(OPENING_WORDS), scene.previous, ending):
        origin = Related(scene.number - 1, source.text, source.start)
        yield Finding("seam_echo", span, "The opening repeats the last scene's end.", (origin,))


@check(SEAM_TAIL_COPY, cases=lexicon.cases("copying.closing_seam"))
def closing_seam(scene: Scene) -> Iterator[Finding]:
    if scene.previous is None and scene.following is None:
        raise Skip("no scene adjoins this one")
    close = slice(-CLOSING_WORDS, None)
    for neighbour, number, part in (
        (scene.previous, scene.number - 1, close),
        (scene.following, scene.number + 1, slice(OPENING_WORDS)),
    ):
        for span, source in _copies(scene, close, neighbour or Text(""), part):
            origin = Related(number, source.text, source.start)
            yield Finding("seam_tail_copy", span, f"The ending repeats scene {number}.", (origin,))
