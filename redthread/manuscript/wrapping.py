"""Tell a line that was only wrapped from one that ends its paragraph."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from attrs import frozen

ENDS_SENTENCE = re.compile(r"""[.!?…:—。！？]["'”’»)*_\s]*$""")
#: No hard wrap is wider than this.
WIDEST_WRAP = 135


@frozen
class Wrapping:
    #: The width that the text is wrapped to, or 0 if each paragraph has one line.
    width: int
    #: Whether blank lines end the paragraphs, or else whether indents begin them.
    spaced: bool
    indented: bool

    def continues(self, previous: str, line: str) -> bool:
        if not self.width:
            unfinished = len(previous) > 40 and not ENDS_SENTENCE.search(previous[-40:])
            return line[:1].islower() and unfinished
        if self.spaced:
            return len(previous) > self.width * 0.45 or line.lstrip()[:1].islower()
        if self.indented and line[:1].isspace():
            return False
        first_word = "".join(line.split(maxsplit=1)[:1])
        return len(previous) + 1 + len(first_word) > self.width - (8 if self.indented else 1)


def wrapping_of(lines: Sequence[str]) -> Wrapping:
    width, indents = _width(lines), sum(line[:1].isspace() for line in lines)
    spaced = width > 0 and lines.count("") > indents and _mostly_spaced(lines, width)
    return Wrapping(width, spaced, indents > 0 and not spaced)


def _width(lines: Sequence[str]) -> int:
    filled = sorted(len(line) for line in lines if line)
    joined = [line for line, following in pairwise(lines) if line and following]
    if not joined or (width := filled[len(filled) * 97 // 100]) > WIDEST_WRAP:
        return 0
    long = [line for line in joined if len(line) >= max(25, width * 0.7)]
    broken = sum(not ENDS_SENTENCE.search(line[-40:]) for line in long)
    return width if broken > len(long) / 2 else 0


def _mostly_spaced(lines: Sequence[str], width: int) -> bool:
    short = [following for line, following in pairwise(lines) if 0 < len(line) < width * 0.6]
    return short.count("") >= len(short) / 2
