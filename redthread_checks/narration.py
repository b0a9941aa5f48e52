"""The narrator's sentences, prepared once for every check that reads them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_core import Span, Text

#: Rates are judged over this many words, so that a long chapter is treated like a short scene.
PAGE_CHARACTERS = 4800
_WORD = re.compile(r"[a-zà-ÿ0-9][a-zà-ÿ0-9]*+(?:'[a-z]++)?")


class Narrated(NamedTuple):
    span: Span
    #: Folded, with any speech masked.
    text: str
    words: list[str]
    has_speech: bool


def narrated(text: Text) -> list[Narrated]:
    """Every sentence, with the words that are the narrator's."""
    masked, found = text.folded_narration, []
    for span in text.sentences:
        own = masked[span.start : span.end]
        found.append(Narrated(span, own, _WORD.findall(own.strip("░")), "░" in own))
    return found


def matching(text: Text, name: str) -> Iterator[tuple[Narrated, re.Match[str]]]:
    """Sentences whose narration matches a pattern. Its cue words spare most of them the search."""
    cues = lexicon.cues(name)
    if cues.isdisjoint(text.vocabulary):
        return
    for sentence in text.derive(narrated):
        if not cues.isdisjoint(sentence.words) and (
            found := lexicon.pattern(name).search(sentence.text)
        ):
            yield sentence, found


def beyond(allowed: int, spans: Sequence[Span]) -> Iterator[Span]:
    """Each span that follows `allowed` others on the same page."""
    for earlier, span in zip(spans, spans[allowed:], strict=False):
        if span.start - earlier.start <= PAGE_CHARACTERS:
            yield span


def stretches(
    text: Text, sentences: Sequence[Narrated], marks: Sequence[bool], fewest: int
) -> Iterator[Span]:
    """Each unbroken run of `fewest` or more marked sentences."""
    start = 0
    for index, marked in enumerate([*marks, False]):
        if not marked:
            if index - start >= fewest:
                yield text.span(sentences[start].span.start, sentences[index - 1].span.end)
            start = index + 1


def dialogue_share(text: Text) -> float:
    return sum(len(spoken.text) for spoken in text.dialogue) / max(1, len(text.raw))
