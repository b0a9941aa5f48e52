"""Lists and headings as people type them, which is seldom quite Markdown."""

from __future__ import annotations

import re
from typing import Literal

from attrs import evolve, frozen

from redthread.manuscript.comments import HTML, without_comments
from redthread.manuscript.inline import unmarked
from redthread.manuscript.omissions import Aside
from redthread.manuscript.plain import FRONT_MATTER
from redthread.manuscript.structure.labels import is_chapter_heading, label_of
from redthread.planning.tables import as_lists
from redthread.resources import data, patterns_in

pattern = patterns_in("outlines")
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
    #: Whether a blank line stands above it.
    apart: bool = False


def lines_of(source: str) -> list[Line]:
    """Wrapped lines are joined, tables become lists, and emphasis and comments are dropped."""
    lines: list[Line] = []
    after_blank = True
    for raw in (line.expandtabs(4) for line in as_lists(_unlettered(_without_asides(source)))):
        if (
            re.fullmatch(r"\s*(?:={3,}|-{3,})\s*", raw)
            and not after_blank
            and lines[-1].sort == "text"
            and lines[-1].apart
        ):
            lines[-1] = Line("heading", lines[-1].text, 1 if "=" in raw else 2)
        if not raw.strip() or pattern("rule").fullmatch(raw):
            after_blank = True
            continue
        line = _classified(raw)
        if line.text and not after_blank and _continues(lines[-1], line):
            lines[-1] = evolve(lines[-1], text=f"{lines[-1].text} {line.text}")
        elif line.text:
            lines.append(evolve(line, apart=after_blank))
        after_blank = not line.text
    return lines


def _classified(raw: str) -> Line:
    if heading := pattern("heading").fullmatch(raw):
        return Line("heading", _plain(heading[2]), len(heading[1]))
    if item := pattern("item").fullmatch(raw):
        text = _plain(item[2])
        if is_chapter_heading(text) and (label_of(text).numerals or label_of(text).mark):
            return Line("heading", text, UNMARKED)
        return Line("item", text, len(item[1]))
    text = pattern("range").sub(r"\1", _plain(raw.strip().lstrip("> ")))
    bold = re.fullmatch(r"(\*\*|__)[^*_]{1,80}\1:?", raw.strip())
    labelled = (
        pattern("part").fullmatch(text)
        or is_chapter_heading(text)
        or pattern("divider").fullmatch(text)
    )
    section = text.endswith(":") and any(
        pattern("sections", name).fullmatch(text) for name in data("outlines")["sections"]
    )
    if (bold or labelled or section) and not pattern("beats").fullmatch(text):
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
    # Some people type no capitals at all.
    lower = line.text[:1].islower() and (
        wrapped or any(map(str.isupper, previous.text[:2])) or previous.sort == "item"
    )
    return lower or line.depth > previous.depth or bool(unfinished and not new_scene)


def _plain(text: str) -> str:
    return " ".join(unmarked(text).replace("**", "").split())


def _unlettered(source: str) -> str:
    """An outline of I. and A. as headings and items. One such line alone may be an initial."""
    if not all(re.search(rf"(?m)^\s*{letter}\. ", source) for letter in "AB"):
        return source
    source = re.sub(r"(?m)^[IVX]{1,5}\.\s+", "## ", source)
    return re.sub(r"(?m)^([ \t]*)[A-H]\. ", r"\1- ", source)


def _without_asides(source: str) -> str:
    if front := FRONT_MATTER.match(source):
        source = source[front.end() :]
    return without_comments(source, {**HTML, "%%": ("%%", Aside.COMMENTS)})[0]
