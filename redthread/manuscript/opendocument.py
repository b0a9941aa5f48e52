"""ODT, with tracked changes accepted and notes left out."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from redthread.manuscript.archive import Archive, attribute, tag
from redthread.manuscript.blocks import Block, TextRun, blocks_from

_NOT_PROSE = {
    "annotation",
    "note",
    "tracked-changes",
    "table-of-content",
    "frame",
    "automatic-styles",
}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n"}


def blocks(archive: Archive) -> Iterator[Block]:
    manifest = "META-INF/manifest.xml"
    if manifest in archive.members and b"encryption-data" in archive.read(manifest):
        raise archive.encrypted()
    root = archive.xml("content.xml")
    styles = {attribute(style, "name"): style for style in root.iterfind(".//{*}style")}
    italic = {"Emphasis"} | {
        name
        for name, style in styles.items()
        if attribute(style.find("{*}text-properties"), "font-style") == "italic"
    }
    number = 0
    for paragraph in _paragraphs(root):
        style = attribute(paragraph, "style-name")
        named = attribute(styles.get(style), "parent-style-name") or style or ""
        heading = tag(paragraph) == "h" or named == "Title" or named.startswith("Heading_20_")
        found = blocks_from(
            _runs(paragraph, italic, False), number + 1, int(heading), named == "Subtitle"
        )
        number += bool(found)
        yield from found


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        if tag(child) in ("p", "h"):
            yield child
        elif tag(child) not in _NOT_PROSE:
            yield from _paragraphs(child)


def _runs(element: Element, italic_styles: set[str | None], italic: bool) -> Iterator[TextRun]:
    italic |= attribute(element, "style-name") in italic_styles - {None}
    yield (element.text or "").replace("\n", " "), italic
    for child in element:
        if tag(child) in _CHARACTERS:
            yield _CHARACTERS[tag(child)], italic
        elif tag(child) not in _NOT_PROSE:
            yield from _runs(child, italic_styles, italic)
        yield (child.tail or "").replace("\n", " "), italic
