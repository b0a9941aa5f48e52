"""What every format is read into."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from redthread.decoding import normalised
from redthread.manuscript.inline import marked
from redthread.manuscript.omissions import Aside
from redthread.resources import data
from redthread_core import count_words

# French spacing round punctuation, and the spaces in 10 000, are left unbreakable.
_BINDING_SPACE = re.compile(r"[\u00a0\u2007\u202f](?<![«‹—–].)(?:(?<!\d.)|(?!\d))(?![»›;:!?%—–])")


class Role(StrEnum):
    """What a file says that a block is, beside its heading level."""

    TEXT = ""
    TITLE = "title"
    TITLE_PAGE = "title page"
    BREAK = "break"
    #: An empty paragraph, which may or may not be meant to part two scenes.
    GAP = "gap"
    #: A heading that is only the name of a file or a document, or of a folder of them.
    NAME = "name"
    FOLDER = "folder"
    PART = "part"
    CHAPTER = "chapter"
    SCENE = "scene"


class Style(NamedTuple):
    """Formatting, with whatever it inherits resolved."""

    italic: bool = False
    bold: bool = False
    centred: bool = False
    level: int = 0
    role: Role = Role.TEXT
    aside: Aside | None = None


TextRun = tuple[str, Style]


@frozen
class Block:
    """A paragraph, with italics written *thus*; or a heading or an aside, with no marks."""

    text: str
    #: Its line in a text file, or its paragraph number in any other.
    line: int
    #: 1 or more where the file marks it as a heading.
    level: int = 0
    #: Where each further line of a hard-wrapped paragraph begins in `text`.
    wraps: tuple[int, ...] = ()
    role: Role = Role.TEXT
    #: Why it is no part of the prose.
    aside: Aside | None = None
    #: Whether it is bold or centred throughout, as a typed heading often is.
    prominent: bool = False
    #: Its row and column, if it is in a table.
    cell: tuple[int, int] | None = None
    #: Its depth from 1, if it is in a list.
    item: int = 0

    @cached_property
    def words(self) -> int:
        return count_words(self.text)


@frozen
class Document:
    file: Path
    blocks: Sequence[Block]
    #: Whether `Block.line` counts lines, or else paragraphs.
    in_lines: bool = False
    #: Whether the blocks are the file's own characters, marks and all.
    verbatim: bool = False
    #: What its project calls it.
    name: str = ""
    #: The title in its metadata.
    title: str = ""
    #: Its place among its folder's files, if its metadata gives one.
    order: float | None = None
    encoding: str | None = None

    @property
    def place(self) -> str:
        return self.name or str(self.file)


def with_plain_spaces(text: str) -> str:
    """Checks look for plain spaces between words. The length is unchanged."""
    return text if text.isascii() else _BINDING_SPACE.sub(" ", text)


def blocks_from(runs: Iterable[TextRun], number: int, style: Style) -> list[Block]:
    """One paragraph of a word processor's. A line break inside it starts a new block."""
    found, lines = [], [list[TextRun]()]
    for aside, group in groupby(runs, key=lambda run: run[1].aside or style.aside):
        if aside:
            found.append(Block(_tidied("".join(text for text, _ in group)), number, aside=aside))
            continue
        for text, look in group:
            text = text.replace("\u2028", "\n")
            first, *others = [text] if style.level else text.split("\n")
            lines[-1].append((first, look))
            lines += [[(other, look)] for other in others]
    for line in lines:
        text = "".join(text for text, _ in line)
        if not style.level:
            text = marked((normalised(text), look.italic) for text, look in line)
        prominent = style.centred or all(look.bold for text, look in line if text.strip())
        found.append(
            Block(_tidied(text), number, style.level, role=style.role, prominent=prominent)
        )
    return [block for block in found if block.text]


def _tidied(text: str) -> str:
    return re.sub(r"[ \t\r\n]+", " ", with_plain_spaces(normalised(text))).strip()


def is_read(blocks: Iterable[Block]) -> bool:
    """Whether a paragraph has text that is not left out, and so takes a number."""
    return any(block.text and not block.aside for block in blocks)


def styled_as(name: str, style: Style) -> Style:
    """`style`, with what a word processor's style of this name is for."""
    purposes = data("manuscripts")["styles"].items()
    match next((key for key, names in purposes if re.fullmatch(names, name, re.I)), None):
        case "heading":
            return style._replace(level=int(re.sub(r"\D", "", name) or 1), role=Role.TEXT)
        case "title":
            return style._replace(level=1, role=Role.TITLE)
        case "title_page":
            return style._replace(level=0, role=Role.TITLE_PAGE)
        case "contents":
            return style._replace(aside=Aside.CONTENTS)
        case "caption":
            return style._replace(aside=Aside.CAPTIONS)
        case "emphasis":
            return style._replace(italic=True)
        case "rule":
            return style._replace(role=Role.BREAK)
    return style
