"""Comments in a text file, which may span paragraphs and so are found before those are."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from redthread.manuscript.blocks import Block
from redthread.manuscript.omissions import Aside

#: For each opening mark, its closing mark and what lies between.
Marks = Mapping[str, tuple[str, Aside]]
HTML: Marks = {"<!--": ("-->", Aside.COMMENTS)}


def comments_in(source: str, marks: Marks, at: int = 0) -> Iterator[tuple[int, int, str]]:
    """Where each lies, and its opening mark. One that is never closed is prose."""
    unclosed = set()
    for opening in re.compile("|".join(map(re.escape, marks))).finditer(source, at):
        mark = opening[0]
        if opening.start() < at or mark in unclosed:
            continue
        if (end := source.find(marks[mark][0], opening.end())) < 0:
            unclosed.add(mark)
        else:
            yield opening.start(), (at := end + len(marks[mark][0])), mark


def without_comments(source: str, marks: Marks) -> tuple[str, list[Block]]:
    """The text with every line still in its place, and the comments."""
    kept, found, at, line = [], [], 0, 1
    for start, end, mark in comments_in(source, marks):
        closing, what = marks[mark]
        before, inside = source[at:start], source[start + len(mark) : end - len(closing)]
        spaced = source[end : end + 1] in " \n.,;:!?"
        kept += [before.rstrip(" ") if spaced else before, "\n" * inside.count("\n")]
        line += before.count("\n")
        found.append(Block(inside.strip(), line, aside=what))
        line, at = line + inside.count("\n"), end
    return "".join([*kept, source[at:]]), found
