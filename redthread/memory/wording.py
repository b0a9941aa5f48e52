"""What a passage says, and how far two say the same. It goes by words, so it is rough."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from redthread.resources import data
from redthread_core import Scene, Text, count_words, words_in

STEM_LETTERS = 5
MUCH_THE_SAME = 0.75


@cache
def _empty_words() -> frozenset[str]:
    return frozenset(data("planning")["empty_words"].split())


def stems(text: str) -> set[str]:
    """Of a script without spaces, each pair of characters."""
    return set[str]().union(*map(_stems_of, words_in(text)))


def nameless_stems(text: str, scene: Scene) -> set[str]:
    return stems(text) - stems(" ".join(scene.names))


@lru_cache(maxsize=50_000)
def _stems_of(word: str) -> tuple[str, ...]:
    if count_words(word) > 1:
        return tuple(map("".join, pairwise(word)))
    bare = word.removesuffix("'s")
    idle = len(bare) < 3 or bare in _empty_words()
    return () if idle else (bare.removesuffix("s")[:STEM_LETTERS],)


def share_in(wanted: str, text: str) -> float:
    """The share of what `wanted` says that `text` says too."""
    own = stems(wanted)
    return len(own & stems(text)) / len(own) if own else 0.0


def is_much_the_same(one: str, other: str) -> bool:
    return min(share_in(one, other), share_in(other, one)) >= MUCH_THE_SAME


def sentences(text: str) -> list[str]:
    """Each as it is written. A line's end is a sentence's end too."""
    return [found.text for line in text.splitlines() for found in Text(line).sentences]


def says(wording: str, text: str, names: Sequence[str] = ()) -> bool:
    """Whether an English text has one of the `wordings` in planning.toml."""
    anyone = f"(?:{'|'.join(map(re.escape, names))})"
    pattern = data("planning")["wordings"][wording].replace("NAME", anyone)
    return re.search(pattern, text, re.IGNORECASE) is not None


def closest(wanted: str, passages: Iterable[str]) -> tuple[float, str]:
    """The first passage that says most of what `wanted` does, with the share that it says."""
    shares = ((share_in(wanted, passage), passage) for passage in passages)
    return max(shares, key=lambda pair: pair[0], default=(0.0, ""))


def unframed(promise: str, kind: str) -> str:
    """A secret or an ending, without the words that only say that it is one."""
    return re.sub(data("planning")[f"{kind}_frame"], "", promise, flags=re.IGNORECASE)


def reworded(plain: Any, change: Callable[[str], str], leaving: Container[str] = ()) -> Any:
    """Plain data with each of its strings changed, but for those under the keys in `leaving`."""
    if isinstance(plain, dict):
        return {k: v if k in leaving else reworded(v, change, leaving) for k, v in plain.items()}
    if isinstance(plain, list):
        return [reworded(item, change, leaving) for item in plain]
    return change(plain) if isinstance(plain, str) else plain
