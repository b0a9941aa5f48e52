"""Prose, analysed once and shared by every check. All offsets point into the original."""

from __future__ import annotations

import hashlib
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from operator import attrgetter
from sys import intern
from typing import Any, TypeVar

from attrs import field, frozen

from redthread_core import segment
from redthread_core.spans import Span

T = TypeVar("T")

_WORD = re.compile(r"(\w++(?:'\w++)*+)")
_PARAGRAPH = re.compile(r"\S(?:[^\n]*\S)?")
_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_SPEECH_MASK = "░"
_START = attrgetter("start")


def fold(raw: str) -> str:
    """Lower case and straight quotation marks, character for character."""
    lower = raw.replace("İ", "I").lower()  # the one letter whose lower case is longer
    return lower.replace("’", "'").replace("‘", "'").replace("“", '"').replace("”", '"')


def words_in(raw: str) -> list[str]:
    """The folded words of a string."""
    return _WORD.findall(fold(raw).replace("_", " "))


def count_words(raw: str) -> int:
    """Count as a word processor does: between spaces, and by character in Chinese or Japanese."""
    return len(_UNSPACED_SCRIPT.sub(" x ", raw).split())


def content_hash(raw: str) -> str:
    return hashlib.sha256(raw.encode("utf-8", "replace")).hexdigest()


@frozen
class Text:
    """A scene's prose. Each line that is not blank is a paragraph."""

    raw: str
    _derived: dict[object, Any] = field(factory=dict, init=False, eq=False, repr=False)

    @cached_property
    def hash(self) -> str:
        return content_hash(self.raw)

    @cached_property
    def folded(self) -> str:
        """`raw` in lower case with straight quotation marks."""
        return fold(self.raw)

    @cached_property
    def word_count(self) -> int:
        return count_words(self.raw)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The folded words, without punctuation."""
        return self._words_and_starts[0]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def paragraphs(self) -> tuple[Span, ...]:
        return tuple(self.find(_PARAGRAPH))

    @cached_property
    def sentences(self) -> tuple[Span, ...]:
        return self._within_paragraphs(segment.sentences)

    @cached_property
    def dialogue(self) -> tuple[Span, ...]:
        return self._within_paragraphs(segment.speech)

    @cached_property
    def narration(self) -> str:
        """`raw` with speech masked out, character for character."""
        pieces, at = [], 0
        for spoken in self.dialogue:
            pieces += [self.raw[at : spoken.start], _SPEECH_MASK * len(spoken.text)]
            at = spoken.end
        return "".join([*pieces, self.raw[at:]])

    @cached_property
    def folded_narration(self) -> str:
        return fold(self.narration)

    @cached_property
    def word_starts(self) -> tuple[int, ...]:
        """The offset of each of `words`."""
        return self._words_and_starts[1]

    @cached_property
    def _words_and_starts(self) -> tuple[tuple[str, ...], tuple[int, ...]]:
        pieces = _WORD.split(self.folded.replace("_", " "))  # gaps and words in turn
        return tuple(map(intern, pieces[1::2])), tuple(accumulate(map(len, pieces)))[:-1:2]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [sentence.start for sentence in self.sentences]

    def span(self, start: int = 0, end: int | None = None) -> Span:
        end = len(self.raw) if end is None else end
        return Span(start, end, self.raw[start:end])

    def word_span(self, first: int, count: int) -> Span:
        """The stretch that holds `count` words from `words[first]` on."""
        last = first + count - 1
        return self.span(self.word_starts[first], self.word_starts[last] + len(self.words[last]))

    def find(self, pattern: str | re.Pattern[str], within: str | None = None) -> Iterator[Span]:
        """Matches in `raw`, or in a view of it such as `folded` or `narration`."""
        for found in re.finditer(pattern, self.raw if within is None else within):
            yield Span(found.start(), found.end(), self.raw[found.start() : found.end()])

    def is_spoken(self, offset: int) -> bool:
        return self.narration[offset : offset + 1] == _SPEECH_MASK

    def sentence_at(self, offset: int) -> Span:
        return self.sentences[(bisect_right(self._sentence_starts, offset) or 1) - 1]

    def paragraph_at(self, offset: int) -> Span:
        return self.paragraphs[(bisect_right(self.paragraphs, offset, key=_START) or 1) - 1]

    def sentences_around(self, span: Span) -> Span:
        """`span` widened to whole sentences."""
        return self.span(self.sentence_at(span.start).start, self.sentence_at(span.end - 1).end)

    def paragraphs_around(self, span: Span) -> Span:
        """`span` widened to whole paragraphs."""
        return self.span(self.paragraph_at(span.start).start, self.paragraph_at(span.end - 1).end)

    def locate(self, quote: str) -> Span | None:
        """Find a quotation, forgiving case, spacing and punctuation but no changed word."""
        wanted = tuple(words_in(quote))
        if not wanted:
            return None
        whole_words = rf"(?<![^\W_]){re.escape(fold(quote.strip()))}(?![^\W_])"
        if exact := next(self.find(whole_words, self.folded), None):
            return exact
        for index, word in enumerate(self.words):
            if word == wanted[0] and self.words[index : index + len(wanted)] == wanted:
                return self.word_span(index, len(wanted))
        return None

    def derive(self, analysis: Callable[[Text], T]) -> T:
        """`analysis(self)`, computed once however many checks ask."""
        if analysis not in self._derived:
            self._derived[analysis] = analysis(self)
        result: T = self._derived[analysis]
        return result

    def _within_paragraphs(
        self, split: Callable[[str], Iterator[tuple[int, int]]]
    ) -> tuple[Span, ...]:
        return tuple(
            Span(paragraph.start + start, paragraph.start + end, paragraph.text[start:end])
            for paragraph in self.paragraphs
            for start, end in split(paragraph.text)
        )
