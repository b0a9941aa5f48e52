"""Find a text's telling words first, so that slow patterns need read only their sentences."""

import re
from collections.abc import Container, Hashable, Iterable, Iterator, Set
from itertools import compress, count
from string import digits

from redthread_checks import lexicon
from redthread_core import Span, Text


def places(keys: Iterable[Hashable], wanted: Container[Hashable]) -> list[int]:
    return list(compress(count(), map(wanted.__contains__, keys)))


def word_places(text: Text) -> dict[str, list[int]]:
    """Each word's indexes in `text.words`. Use it through `text.derive`."""
    found: dict[str, list[int]] = {word: [] for word in text.vocabulary}
    for at, word in enumerate(text.words):
        found[word].append(at)
    return found


def uses_of(text: Text, words: Set[str]) -> list[int]:
    """The indexes in `text.words` of any of these."""
    present = text.vocabulary & words
    return sorted([at for word in present for at in text.derive(word_places)[word]])


def figures(text: Text) -> frozenset[str]:
    """The words that open with a digit. Use it through `text.derive`."""
    numbered = any(map(text.raw.__contains__, digits))
    return frozenset([word for word in text.vocabulary if word[0] in digits] if numbered else ())


def sentences_with(text: Text, cues: Set[str]) -> dict[Span, list[str]]:
    """Each sentence that has any of these words, with those that it has."""
    found: dict[Span, list[str]] = {}
    for at in uses_of(text, cues):
        found.setdefault(text.sentence_at(text.word_starts[at]), []).append(text.words[at])
    return found


def matches(text: Text, name: str, cues: Set[str], view: str = "") -> Iterator[re.Match[str]]:
    """Of a pattern that needs one of `cues`, in the folded text or another view of it."""
    for sentence in sentences_with(text, cues):
        yield from lexicon.pattern(name).finditer(view or text.folded, sentence.start, sentence.end)
