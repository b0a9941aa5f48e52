"""Runs of words, for the checks that look for copying."""

from collections.abc import Iterable, Iterator, Sequence

from redthread_checks import lexicon
from redthread_core import Text


def grams(words: Sequence[str], size: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[offset:] for offset in range(size)), strict=False)


def trigrams(text: Text) -> tuple[int, ...]:
    """Hashes take a third of the memory that the words would."""
    return tuple(map(hash, grams(text.words, 3)))


def five_grams(text: Text) -> tuple[int, ...]:
    return tuple(map(hash, grams(text.words, 5)))


def merged(starts: Iterable[int], size: int) -> list[tuple[int, int]]:
    """Ascending starts of n-grams, joined where they overlap into (first word, word count)."""
    runs: list[tuple[int, int]] = []
    for start in starts:
        if runs and start < sum(runs[-1]):
            runs[-1] = (runs[-1][0], start + size - runs[-1][0])
        else:
            runs.append((start, size))
    return runs


def shared_runs(words: Sequence[str], source: Sequence[str], size: int) -> list[tuple[int, int]]:
    """The stretches of `words` made of n-grams that `source` also has."""
    known = set(grams(source, size))
    if not known:
        return []
    return merged((at for at, gram in enumerate(grams(words, size)) if gram in known), size)


def content_words(words: Iterable[str]) -> list[str]:
    function_words = lexicon.words("function")
    return [word for word in words if word not in function_words]
