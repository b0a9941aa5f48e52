"""Lists and headings as people type them, which is seldom quite Markdown."""

from __future__ import annotations

import re
from functools import cache
from typing import Literal

from attrs import evolve, frozen

from redthread.manuscript.structure import is_chapter_heading
from redthread.resources import data

#: The depth given to a line that is a heading only by its wording, or by being bold.
UNMARKED = 7
#: A line this long, with no full stop, may have been wrapped.
WRAPPED_FROM = 65


@frozen
class Line:
    sort: Literal["heading", "item", "text"]
    text: str
    #: A heading's level, or an item's indentation.
    depth: int = 0


@cache
def pattern(*path: str) -> re.Pattern[str]:
    table = data("outlines")
    for key in path[:-1]:
        table = table[key]
    return re.compile(table[path[-1]], re.IGNORECASE)


def lines_of(source: str) -> list[Line]:
    """Wrapped lines are joined, and emphasis and comments are dropped."""
    lines: list[Line] = []
    after_blank = True
    for raw in re.sub(r"(?s)<!--.*?-->", "", source).expandtabs(4).split("\n"):
        if (
            re.fullmatch(r"\s*(?:={3,}|-{3,})\s*", raw)
            and not after_blank
            and lines[-1].sort == "text"
        ):
            lines[-1] = Line("heading", lines[-1].text, 1 if "=" in raw else 2)
        if not raw.strip() or pattern("rule").fullmatch(raw):
            after_blank = True
            continue
        line = _classified(raw)
        if not after_blank and _continues(lines[-1], line):
            lines[-1] = evolve(lines[-1], text=f"{lines[-1].text} {line.text}")
        elif line.text:
            lines.append(line)
        after_blank = not line.text
    return lines


def _classified(raw: str) -> Line:
    if heading := pattern("heading").fullmatch(raw):
        return Line("heading", _plain(heading[2]), len(heading[1]))
    if item := pattern("item").fullmatch(raw):
        return Line("item", _plain(item[2]), len(item[1]))
    text = _plain(raw.strip().lstrip("> "))
    bold = re.fullmatch(r"(\*\*|__)[^*_]{1,80}\1:?", raw.strip())
    labelled = pattern("part").fullmatch(text) or (is_chapter_heading(text) and " " in text)
    section = text.endswith(":") and any(
        pattern("sections", name).fullmatch(text) for name in data("outlines")["sections"]
    )
    if bold or labelled or section:
        return Line("heading", text, UNMARKED)
    return Line("text", text, len(raw) - len(raw.lstrip()))


def _continues(previous: Line, line: Line) -> bool:
    if (
        previous.sort == "heading"
        or line.sort != "text"
        or pattern("cast", "field").fullmatch(line.text)
    ):
        return False
    wrapped = len(previous.text) >= WRAPPED_FROM and previous.text[-1].isalnum()
    unfinished = pattern("dangling").search(previous.text) or (wrapped and line.text[-1] in ".!?")
    new_scene = pattern("scene").match(line.text)
    return (
        line.text[:1].islower() or line.depth > previous.depth or bool(unfinished and not new_scene)
    )


def _plain(text: str) -> str:
    return " ".join(
        re.sub(r"\*\*|__|`|(?<!\w)[*_](?=\w)|(?<=[\w.:!?])[*_](?!\w)", "", text).split()
    )
