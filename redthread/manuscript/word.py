"""DOCX, with tracked changes accepted. Comments and footnotes live in parts that are not read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from redthread.manuscript.archive import Archive, attribute, tag
from redthread.manuscript.blocks import Block, TextRun, blocks_from

_NOT_PROSE = {"del", "moveFrom", "drawing", "pict", "AlternateContent", "object", "pPr", "rt"}
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_APPARATUS = re.compile(r"toc ?\d|toc ?heading|subtitle|front matter")


def blocks(archive: Archive) -> Iterator[Block]:
    styles = _styles(archive)
    main = next(
        (m for m in sorted(archive.members) if re.fullmatch(r"word/document\d*\.xml", m)),
        "word/document.xml",
    )
    runs: list[TextRun] = []
    number = 0
    for paragraph in _paragraphs(archive.xml(main)):
        runs += _runs(paragraph, styles)
        if paragraph.find("{*}pPr/{*}rPr/{*}del") is not None:
            continue  # its paragraph mark is deleted, so it joins the next
        name, level, _ = styles.get(
            attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"), ("", 0, False)
        )
        level = _outline_level(paragraph) or level
        found = blocks_from(runs, number + 1, level, bool(_APPARATUS.fullmatch(name)))
        number, runs = number + bool(found), []
        yield from found


Styles = dict[str | None, tuple[str, int, bool]]


def _styles(archive: Archive) -> Styles:
    """For each style: its name, its heading level, and whether it is italic."""
    if "word/styles.xml" not in archive.members:
        return {f"Heading{n}": ("", n, False) for n in range(1, 7)}
    styles: Styles = {}
    for style in archive.xml("word/styles.xml").iterfind("{*}style"):
        name = (attribute(style.find("{*}name"), "val") or "").lower()
        inherited = styles.get(attribute(style.find("{*}basedOn"), "val"), ("", 0, False))[1]
        heading = re.fullmatch(r"heading ([1-6])|title|chapter(?: title| heading| number)?", name)
        level = _outline_level(style) or (int(heading[1] or 1) if heading else inherited)
        styles[attribute(style, "styleId")] = (name, level, _is_on(style.find("{*}rPr/{*}i")))
    return styles


def _outline_level(element: Element) -> int:
    level = attribute(element.find("{*}pPr/{*}outlineLvl"), "val") or ""
    return int(level) + 1 if level in list("012345") else 0


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _paragraphs(element: Element) -> Iterator[Element]:
    for child in element:
        if tag(child) == "p":
            yield child
        elif tag(child) not in _NOT_PROSE:
            yield from _paragraphs(child)


def _runs(element: Element, styles: Styles) -> Iterator[TextRun]:
    for child in element:
        if tag(child) in _NOT_PROSE or _is_on(child.find("{*}rPr/{*}vanish")):
            continue
        if tag(child) != "r":
            yield from _runs(child, styles)
            continue
        style = styles.get(attribute(child.find("{*}rPr/{*}rStyle"), "val"), ("", 0, False))
        italic = _is_on(child.find("{*}rPr/{*}i")) or style[2]
        for part in child:
            yield (part.text or "") if tag(part) == "t" else _CHARACTERS.get(tag(part), ""), italic
