"""Scrivener 2 and 3: the draft in binder order, less what is not included in Compile."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element

from redthread.decoding import read_bytes
from redthread.manuscript.blocks import Block, Document, Style, TextRun
from redthread.manuscript.files import FileReader, folder_named, named
from redthread.manuscript.formats import rich_text
from redthread.manuscript.formats.archive import corrupt, parse_xml
from redthread.manuscript.formats.pages import Pages
from redthread.manuscript.omissions import Aside
from redthread.manuscript.structure.labels import unless_unnamed

# Scrivener keeps its own marks in the RTF, as text.
_MARK = re.compile(
    r"\{\\Scrv_(?P<open>annot|fn|ps)(?:=|.{0,120}?\\text=)|\\end_Scrv_(?:annot|fn|ps)\}"
    r"|<\$Scr_H::(?P<level>\d)>|<!?\$Scr[^<>]{0,60}>|\{\$SCRImageLink[^{}]*\}|<\$\w[^<>]{0,60}>"
)
_NUMBERED_ON_COMPILE = re.compile(r"(?i)(?:chapter )?<\$\w[^<>]*>[ .:–—-]*")
_OPENED = {"annot": Aside.COMMENTS, "fn": Aside.NOTES}


def read(index: Path, reader: FileReader) -> tuple[str, list[Document]]:
    items = parse_xml(read_bytes(index), index).findall("Binder/BinderItem")
    draft = next((item for item in items if item.get("Type") == "DraftFolder"), None)
    if draft is None:
        raise corrupt(index, "its binder has no draft folder")
    binder = _Binder(index.parent, draft, reader)
    for item in (inner for top in items if top is not draft for inner in top.iter("BinderItem")):
        binder.leave_out(item)
    return index.stem, list(binder.documents(draft, ()))


class _Binder:
    def __init__(self, folder: Path, draft: Element, reader: FileReader) -> None:
        self._folder, self._reader = folder, reader
        # Scrivener leaves the element out to mean No. Other programs may never write it.
        states = draft.find("Children//IncludeInCompile") is not None
        self._unless_stated = "No" if states else "Yes"

    def _file(self, item: Element, name: str) -> Path:
        """Version 3 has a folder for each document, and version 2 numbers its files."""
        key = item.get("UUID") or item.get("ID") or ""
        if not re.fullmatch(r"[\w-]+", key):
            raise corrupt(self._folder, f"its binder has an item with the id {key!r}")
        if (self._folder / "Files/Data").is_dir():
            return self._folder / "Files/Data" / key / name
        return self._folder / "Files/Docs" / f"{item.get('ID', key)}_{name}".replace("_content", "")

    def leave_out(self, item: Element) -> None:
        if (file := self._file(item, "content.rtf")).is_file():
            self._reader.leave_out(Aside.OUTSIDE, file, item.findtext("Title") or "Untitled")

    def documents(self, parent: Element, titles: tuple[str, ...]) -> Iterator[Document]:
        for item in parent.iterfind("Children/BinderItem"):
            typed = _NUMBERED_ON_COMPILE.sub("", item.findtext("Title") or "")
            title = " ".join(typed.split()) or "Untitled"
            path, file = (*titles, title), self._file(item, "content.rtf")
            holds = item.find("Children/BinderItem") is not None
            if holds:
                yield folder_named(self._folder, unless_unnamed(title), len(path))
            if item.findtext("MetaData/IncludeInCompile", self._unless_stated) != "Yes":
                self.leave_out(item)
            elif file.is_file():
                document = self._reader.counted(
                    Document(file, _blocks(file), name=" / ".join(path))
                )
                yield named(document, "" if holds else unless_unnamed(title), len(path) + holds)
                self._leave_out_notes(item, document)
            yield from self.documents(item, path)

    def _leave_out_notes(self, item: Element, document: Document) -> None:
        for file in (self._file(item, name) for name in ("notes.rtf", "synopsis.txt")):
            if file.is_file():
                self._reader.leave_out(Aside.NOTES, file, document.name)
        if (file := document.file.with_suffix(".comments")).is_file():
            for comment in parse_xml(read_bytes(file), file):
                found = rich_text.blocks(
                    (comment.text or "").encode("latin-1", "replace"), str(file)
                )
                what = Aside.NOTES if comment.get("Footnote") == "Yes" else Aside.COMMENTS
                self._reader.omissions.add(what, document.name, " ".join(b.text for b in found))


def _blocks(file: Path) -> list[Block]:
    pages = Pages()
    aside: Aside | None = None
    for runs, style, empty in rich_text.paragraphs(read_bytes(file), str(file)):
        letters = [look for text, look in runs for _ in text]
        text, kept, at = "".join(text for text, _ in runs), list[TextRun](), 0
        for mark in (*_MARK.finditer(text), None):
            end = mark.start() if mark else len(text)
            kept += _runs(text[at:end], letters[at:end], aside)
            if mark is None:
                break
            at = mark.end()
            if mark["level"]:
                # A heading's mark may stand at the end of the paragraph before it.
                style = style._replace(level=int(mark["level"])) if text[at:].strip() else style
            elif mark["open"] or mark[0].startswith("\\end"):
                aside = _OPENED.get(mark["open"])
            elif not mark[0].lower().startswith(("<$scr", "<!$scr")):
                kept.append((mark[0], Style(aside=Aside.MARKUP)))
        pages.add(kept, style, empty)
    return pages.blocks


def _runs(text: str, styles: list[Style], aside: Aside | None) -> Iterator[TextRun]:
    at = 0
    for style, letters in groupby(styles):
        end = at + sum(1 for _ in letters)
        yield text[at:end], style._replace(aside=aside or style.aside)
        at = end
