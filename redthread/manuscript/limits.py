"""How large a manuscript may be. Each limit is tried before the work that it guards."""

from __future__ import annotations

import re
from collections.abc import Iterable

from redthread_core import InputError, count_words

MAX_WORDS, MAX_SCENES, MAX_LINES, MAX_FILES, MAX_NESTING = 5_000_000, 20_000, 600_000, 25_000, 100
#: Thai, Lao, Burmese and Khmer have no spaces, and about this many letters to a word.
_UNSPACED, LETTERS = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+"), 4
#: Whatever the script, this many characters count as a word at least.
LONGEST_WORD = 10
SLICE = 1_000_000


class Allowance:
    """What is left of the limits, as a manuscript's files are read."""

    def __init__(self) -> None:
        self._words, self._lines = MAX_WORDS, MAX_LINES

    def spend(self, texts: Iterable[str], name: object) -> None:
        for text in texts:
            for start in range(0, len(text), SLICE):
                part = text[start : start + SLICE]
                letters = 0 if part.isascii() else sum(map(len, _UNSPACED.findall(part)))
                words = count_words(part) + letters // LETTERS
                self._words -= max(words, len(part) // LONGEST_WORD)
                self._lines -= sum(map(bool, part.split("\n")))
                if self._words < 0:
                    raise _past(name, f"{MAX_WORDS:,} words")
                if self._lines < 0:
                    raise _past(name, f"{MAX_LINES:,} lines or paragraphs")


def _past(name: object, limit: str) -> InputError:
    return InputError(f"{name} takes the manuscript past the limit of {limit}. Give it in parts.")


def require_few_scenes(count: int) -> None:
    if count > MAX_SCENES:
        raise InputError(
            f"the manuscript is past the limit of {MAX_SCENES:,} scenes. Give it in parts."
        )


def require_shallow(depth: int, name: object) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"{name} is nested more than {MAX_NESTING} deep, which is the limit.")
