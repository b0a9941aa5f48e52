"""ODT, with styles resolved and tracked changes accepted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from redthread.manuscript.blocks import Block, Role, Style, TextRun, styled_as
from redthread.manuscript.formats.archive import Archive, attribute, tag
from redthread.manuscript.formats.pages import ORNAMENT_HEIGHT, Pages
from redthread.manuscript.limits import MAX_NESTING
from redthread.manuscript.omissions import Aside

_ASIDES = {
    "annotation": Aside.COMMENTS,
    "note": Aside.NOTES,
    "ruby-text": Aside.NOTES,
    "tracked-changes": Aside.DELETED,
    "table-of-content": Aside.CONTENTS,
    "master-styles": Aside.MARGINS,
    "hidden-text": Aside.HIDDEN,
}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}
#: What stands in a paragraph and holds paragraphs of its own.
_HOLDERS = ("annotation", "note", "frame", "custom-shape", "rect", "line", "g")
_INCHES = {"in": 1, "cm": 1 / 2.54, "mm": 1 / 25.4, "pt": 1 / 72}


def blocks(archive: Archive) -> list[Block]:
    manifest = "META-INF/manifest.xml"
    if manifest in archive.members and b"encryption-data" in archive.read(manifest):
        raise archive.encrypted()
    content, shared = archive.xml("content.xml"), archive.xml_if_present("styles.xml")
    reader = _Reader(shared, content)
    reader.read(content, Style())
    reader.read(shared, Style(aside=Aside.MARGINS))
    return reader.pages.blocks


class _Reader:
    def __init__(self, shared: Element, content: Element) -> None:
        self.pages = Pages()
        self._styles = {
            (attribute(style, "family") == "text", attribute(style, "name")): style
            for root in (shared, content)
            for style in root.iterfind(".//{*}style")
        }
        self._resolved: dict[tuple[bool, str | None, Style], Style] = {}
        self._numbered_levels = {
            attribute(level, "level")
            for level in shared.iterfind(".//{*}outline-level-style")
            if attribute(level, "num-format")
        }

    def _styled(self, element: Element, outer: Style) -> Style:
        key = inline, name, _ = (
            tag(element) not in ("p", "h"),
            attribute(element, "style-name"),
            outer,
        )
        if key not in self._resolved:
            lineage: list[tuple[str, Element | None]] = []
            while name and len(lineage) < MAX_NESTING:
                style = self._styles.get((inline, name), self._styles.get((False, name)))
                lineage.append((name, style))
                name = attribute(style, "parent-style-name")
            for name, style in reversed(lineage):
                outer = _formatted(styled_as(name.replace("_20_", " "), outer), style)
            self._resolved[key] = outer
        return self._resolved[key]

    def read(self, element: Element, style: Style, depth: int = 0) -> None:
        name = tag(element)
        hidden = name == "section" and attribute(element, "display") == "none"
        style = style._replace(aside=style.aside or (Aside.HIDDEN if hidden else _ASIDES.get(name)))
        for child in self.pages.cells(element) if name == "table-row" else element:
            if tag(child) in ("p", "h"):
                self._paragraph(child, style, depth)
            else:
                self.read(child, style, depth + (tag(child) == "list"))

    def _paragraph(self, paragraph: Element, outer: Style, depth: int) -> None:
        style, level = self._styled(paragraph, outer), attribute(paragraph, "outline-level") or "1"
        if tag(paragraph) == "h" and style.role is not Role.TITLE:
            style = style._replace(level=min(int(level), 6) if level.isdecimal() else 1)
        if attribute(paragraph.find(".//{*}hidden-paragraph"), "is-hidden") == "true":
            style = style._replace(aside=Aside.HIDDEN)
        holders: list[Element] = []
        runs = list(self._runs(paragraph, style, holders))
        drawings = [holder for holder in holders if tag(holder) not in _ASIDES]
        empty: Role | None = Role.GAP
        if style.level and (depth or drawings or level in self._numbered_levels):
            empty = Role.TEXT
        elif drawings:
            empty = Role.BREAK if all(map(_is_ornament, drawings)) else None
        self.pages.add(runs, style._replace(aside=outer.aside), empty, depth * (not style.level))
        for holder in holders:
            self.read(holder, outer)

    def _runs(self, element: Element, style: Style, holders: list[Element]) -> Iterator[TextRun]:
        yield (element.text or "").replace("\n", " "), style
        for child in element:
            name = tag(child)
            if name in _CHARACTERS:
                yield _CHARACTERS[name], style
            elif name in _HOLDERS:
                holders.append(child)
            else:
                shown = attribute(child, "is-hidden") == "false"
                inner = self._styled(child, style)
                inner = inner._replace(aside=inner.aside or (None if shown else _ASIDES.get(name)))
                yield from self._runs(child, inner, holders)
            yield (child.tail or "").replace("\n", " "), style


def _formatted(style: Style, element: Element | None) -> Style:
    if element is None:
        return style
    font, layout = element.find("{*}text-properties"), element.find("{*}paragraph-properties")
    if slant := attribute(font, "font-style"):
        style = style._replace(italic=slant != "normal")
    if weight := attribute(font, "font-weight"):
        style = style._replace(bold=weight in ("bold", "600", "700", "800", "900"))
    if (display := attribute(font, "display")) and style.aside in (None, Aside.HIDDEN):
        style = style._replace(aside=Aside.HIDDEN if display == "none" else None)
    if alignment := attribute(layout, "text-align"):
        style = style._replace(centred=alignment == "center")
    level = attribute(element, "default-outline-level")
    if level is not None and style.role is not Role.TITLE:
        style = style._replace(level=int(level) if level in list("123456") else 0)
    return style


def _is_ornament(drawing: Element) -> bool:
    height = re.fullmatch(r"(\d+(?:\.\d+)?)(in|cm|mm|pt)", attribute(drawing, "height") or "")
    low = not height or float(height[1]) * _INCHES[height[2]] <= ORNAMENT_HEIGHT
    return low and not any("".join(p.itertext()).strip() for p in drawing.iterfind(".//{*}p"))
