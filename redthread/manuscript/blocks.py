"""What every format is read into."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

from attrs import frozen

from redthread.decoding import normalised

_ITALIC = re.compile(r"(?<![\w*])([*_])(?![\s*_])(.{1,2000}?)(?<![\s*_])\1(?![\w*])")


@frozen
class Block:
    """A paragraph or a heading. Italics are written *thus*."""

    text: str
    #: Its line in a text file, or its paragraph number in any other.
    line: int
    #: 1 to 6 where the file marks it as a heading.
    level: int = 0
    #: Where each further line of a hard-wrapped paragraph begins in `text`.
    wraps: tuple[int, ...] = ()
    #: True where the file marks it as a title page, contents or the like.
    apparatus: bool = False


#: Some text, and whether it is in italics.
TextRun = tuple[str, bool]


def blocks_from(
    runs: Iterable[TextRun], number: int, level: int = 0, apparatus: bool = False
) -> list[Block]:
    """One paragraph of a word processor's. A line break inside it starts a new block."""
    marked = ""
    for italic, group in groupby(runs, key=lambda run: run[1] and not level):
        words = "".join(text for text, _ in group)
        marked += re.sub(r"[^\s](?:[^\n]*[^\s])?", r"*\g<0>*", words) if italic else words
    lines = [marked] if level else marked.split("\n")
    cleaned = (re.sub(r"[ \t\r\n]+", " ", normalised(line)).strip() for line in lines)
    return [Block(line, number, level, apparatus=apparatus) for line in cleaned if line]


def runs_of(paragraph: str) -> list[TextRun]:
    """The reverse, for export. *This* and _this_ are italic."""
    parts = _ITALIC.split(paragraph)
    return [(part, index % 3 == 2) for index, part in enumerate(parts) if part and index % 3 != 1]
