"""DOCX, with styles resolved and tracked changes accepted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from redthread.manuscript.blocks import Block, Role, Style, styled_as
from redthread.manuscript.formats.archive import Archive, attribute, tag, value_of
from redthread.manuscript.formats.pages import ORNAMENT_HEIGHT, Pages
from redthread.manuscript.formats.word_numbering import Numbering
from redthread.manuscript.limits import MAX_NESTING
from redthread.manuscript.omissions import Aside

_ASIDES = {"del": Aside.DELETED, "moveFrom": Aside.DELETED, "rt": Aside.NOTES}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOL_FONT = {"F0BE": "—", "F02D": "–", "F0BC": "…", "F0B0": "°"}
_DRAWINGS = ("drawing", "pict", "object")
#: Parts that lie outside the body, by the start of their names.
_PARTS = {
    "footnotes": Aside.NOTES,
    "endnotes": Aside.NOTES,
    "comments": Aside.COMMENTS,
    "header": Aside.MARGINS,
    "footer": Aside.MARGINS,
}
#: The author of the comments that a report adds.
OUR_COMMENTS = "redthread"
EMUS_TO_THE_INCH = 914_400
#: Each with why it is left out, if it is.
_Drawings = list[tuple[Element, Aside | None]]
#: Some text, and the child of a run that holds it. A list's number has none.
Piece = tuple[str, Element | None]
_Run = tuple[str, Style, Element | None]


def blocks(archive: Archive) -> list[Block]:
    reader = _Reader(archive)
    reader.read_body(archive.xml(main_part(archive)))
    for member in sorted(archive.members):
        if (part := re.fullmatch(r"word/([a-z]+)\d*\.xml", member)) and part[1] in _PARTS:
            reader.read(archive.xml(member), _PARTS[part[1]])
    return reader.pages.blocks


def main_part(archive: Archive) -> str:
    named = (m for m in sorted(archive.members) if re.fullmatch(r"word/document\d*\.xml", m))
    return next(named, "word/document.xml")


def pieces_by_paragraph(archive: Archive, body: Element) -> dict[int, list[Piece]]:
    """The text that is read of each paragraph, under the number that its blocks have."""
    pieces: dict[int, list[Piece]] = {}
    _Reader(archive, pieces).read_body(body)
    return pieces


def _is_on(font: Element, name: str, inherited: bool) -> bool:
    value = value_of(font, name)
    return inherited if value is None else value not in ("0", "false", "off")


def _formatted(style: Style, layout: Element | None, font: Element | None) -> Style:
    if font is not None and len(font):
        hidden = _is_on(font, "vanish", style.aside is Aside.HIDDEN)
        other = style.aside if style.aside is not Aside.HIDDEN else None
        style = style._replace(
            italic=_is_on(font, "i", style.italic),
            bold=_is_on(font, "b", style.bold),
            aside=other or (Aside.HIDDEN if hidden else None),
        )
    if (alignment := value_of(layout, "jc")) is not None:
        style = style._replace(centred=alignment == "center")
    # Level 9 is body text.
    if (level := value_of(layout, "outlineLvl")) and style.role is not Role.TITLE:
        style = style._replace(level=int(level) + 1 if level in list("012345") else 0)
    return style


class _Styles:
    def __init__(self, root: Element) -> None:
        self._elements = {attribute(s, "styleId"): s for s in root.iterfind("{*}style")}
        self._resolved: dict[str | None, tuple[Style, str]] = {None: (Style(), "")}

    def __getitem__(self, key: str | None) -> tuple[Style, str]:
        """A style, and the list that numbers its paragraphs, if any."""
        if key not in self._resolved:
            lineage, parent = list[str](), key
            while parent and len(lineage) < MAX_NESTING:
                lineage.append(parent)
                parent = value_of(self._elements.get(parent), "basedOn")
            style, numbered = Style(), ""
            for ancestor in reversed(lineage):
                element = self._elements.get(ancestor, Element("none"))
                name, layout = value_of(element, "name") or ancestor, element.find("{*}pPr")
                style = _formatted(styled_as(name, style), layout, element.find("{*}rPr"))
                numbered = _list_of(layout, numbered)
            self._resolved[key] = style, numbered
        return self._resolved[key]


def _list_of(layout: Element | None, inherited: str) -> str:
    numbering = value_of(layout, "numPr/{*}numId")
    return inherited if numbering is None else numbering.lstrip("0")


class _Reader:
    def __init__(self, archive: Archive, pieces: dict[int, list[Piece]] | None = None) -> None:
        """`pieces` is filled only if it is given, since it keeps the whole XML alive."""
        self._styles = _Styles(archive.xml_if_present("word/styles.xml"))
        self._numbering = Numbering(archive.xml_if_present("word/numbering.xml"))
        self._pieces = pieces
        self.pages = Pages()
        #: The text of paragraphs that belong to the next: a drop cap, or one whose end is deleted.
        self._carried: list[_Run] = []

    def read_body(self, body: Element) -> None:
        self.read(body, None)
        self._add(self._carried, Style(), None)
        self._carried = []

    def _add(self, runs: list[_Run], style: Style, empty: Role | None, item: int = 0) -> None:
        before = self.pages.number
        self.pages.add((run[:2] for run in runs), style, empty, item)
        if self._pieces is not None and self.pages.number > before:
            self._pieces[before + 1] = [(text, at) for text, look, at in runs if not look.aside]

    def read(self, element: Element, aside: Aside | None) -> None:
        if tag(element) == "comment" and attribute(element, "author") == OUR_COMMENTS:
            return
        row_deleted = tag(element) == "tr" and value_of(element, "trPr/{*}del") is not None
        gallery = value_of(element, "sdtPr/{*}docPartObj/{*}docPartGallery")
        aside = aside or (Aside.DELETED if row_deleted else _ASIDES.get(tag(element)))
        aside = aside or (Aside.CONTENTS if gallery == "Table of Contents" else None)
        for child in self.pages.cells(element) if tag(element) == "tr" else element:
            if tag(child) == "p":
                self._paragraph(child, aside)
            elif tag(child) == "altChunk":
                self.pages.blocks.append(Block("an embedded document", 0, aside=Aside.UNKNOWN))
            elif tag(child) != "Fallback":
                self.read(child, aside)

    def _paragraph(self, paragraph: Element, aside: Aside | None) -> None:
        layout = paragraph.find("{*}pPr")
        named, numbered = self._styles[value_of(layout, "pStyle")]
        style, numbered = _formatted(named, layout, None), _list_of(layout, numbered)
        others: _Drawings = []
        runs, self._carried = [*self._carried, *self._runs(paragraph, style, others)], []
        frame = paragraph.find("{*}pPr/{*}framePr")
        drop_cap = attribute(frame, "dropCap") in ("drop", "margin")
        if not aside and not others and (drop_cap or value_of(layout, "rPr/{*}del") is not None):
            self._carried = runs
            return
        level = value_of(layout, "numPr/{*}ilvl") or self._numbering.level_for(
            numbered, value_of(layout, "pStyle")
        )
        label = self._numbering.next_label(numbered, level) if numbered and not aside else ""
        # A list's own numbers and bullets are layout, but not a heading's, or a dash before speech.
        shown = (
            style.level
            or (label, level) in (("—", "0"), ("–", "0"))
            or re.search(r"[^\W\d]{3} ", label)
        )
        if label and shown:
            runs.insert(0, (f"{label} ", style, None))
        named_depth = re.fullmatch(r"List\w+?([2-5])", value_of(layout, "pStyle") or "")
        depth = int(named_depth[1]) if named_depth else 1 + int(level) if level.isdecimal() else 1
        item = depth if numbered and not shown else 0
        if _is_in_dingbats(paragraph):
            runs = [("❖", style, paragraph.find("{*}r/{*}t"))]
        # A run may show what its paragraph's style hides.
        whole = aside or (style.aside if style.aside is not Aside.HIDDEN else None)
        empty = (
            Role.TEXT if style.level and (numbered or others) else _stands_for(paragraph, others)
        )
        self._add(runs, style._replace(aside=whole), empty, item)
        # Word turns a typed *** into a border under the paragraph above.
        borders = [tag(side) for side in paragraph.iterfind("{*}pPr/{*}pBdr/*") if _is_drawn(side)]
        if borders == ["bottom"] and not whole and not style.level:
            self.pages.mark(Role.BREAK)
        for drawing, why in others:
            self.read(drawing, aside or why)

    def _runs(self, element: Element, style: Style, others: _Drawings) -> Iterator[_Run]:
        """Its text. Its drawings and symbols, which may hold text boxes, go into `others`."""
        if tag(element) == "r":
            font = element.find("{*}rPr")
            own, _ = self._styles[value_of(font, "rStyle")]
            # Emphasis in an italic paragraph is upright.
            mixed = style._replace(italic=style.italic != own.italic, bold=style.bold or own.bold)
            style = _formatted(mixed._replace(aside=style.aside or own.aside), None, font)
        for child in element:
            name = tag(child)
            if name in ("t", "delText"):
                yield child.text or "", style, child
            elif name in _CHARACTERS:
                yield _CHARACTERS[name], style, child
            elif name in ("sym", "symEx") and (letter := _symbol(child)):
                yield letter, style, child
            elif name in (*_DRAWINGS, "sym"):
                others.append((child, style.aside))
            elif name not in ("pPr", "rPr", "Fallback"):
                inner = style._replace(aside=_ASIDES[name]) if name in _ASIDES else style
                yield from self._runs(child, inner, others)


def _symbol(element: Element) -> str:
    """Its character, unless it is only a picture in some font."""
    code = attribute(element, "char") or ""
    if not re.fullmatch("(?i)(?:1|0?)[0-9a-f]{4}", code) or code.upper().startswith(
        ("D", "E", "F")
    ):
        return _SYMBOL_FONT.get(code.upper(), "") * (attribute(element, "font") == "Symbol")
    return chr(int(code, 16))


def _is_in_dingbats(paragraph: Element) -> bool:
    if len("".join(paragraph.itertext()).strip()) >= 10:
        return False
    runs = (run for run in paragraph.iterfind("{*}r") if run.findtext("{*}t", "").strip())
    fonts = [attribute(run.find("{*}rPr/{*}rFonts"), "ascii") or "" for run in runs]
    return bool(fonts) and all(re.search("(?i)dings|dingbats|ornaments", one) for one in fonts)


def _is_drawn(border: Element) -> bool:
    return attribute(border, "val") not in ("nil", "none")


def _stands_for(paragraph: Element, others: _Drawings) -> Role | None:
    """What a paragraph is for if it has no text."""
    if all(aside for _, aside in others):
        marks = ("br", "sectPr", "fldChar")
        return None if any(tag(part) in marks for part in paragraph.iter()) else Role.GAP
    heights = (attribute(extent, "cy") or "" for extent in paragraph.iterfind(".//{*}extent"))
    tall = any(h.isdecimal() and int(h) > ORNAMENT_HEIGHT * EMUS_TO_THE_INCH for h in heights)
    return None if tall or paragraph.find(".//{*}t") is not None else Role.BREAK
