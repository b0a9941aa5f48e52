"""EPUB: the spine's documents in order, without navigation, notes or front matter."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from urllib.parse import unquote

from redthread.decoding import decode
from redthread.manuscript.archive import MAX_NESTING, Archive, attribute
from redthread.manuscript.blocks import Block, TextRun, blocks_from
from redthread_core import InputError

_BLOCKS = {"p", "div", "li", "blockquote", "section", "td", "body", *(f"h{n}" for n in range(1, 7))}
_VOID = {"br", "hr", "img", "meta", "link", "input", "col", "wbr"}
_NOT_PROSE = {"head", "script", "style", "nav", "aside", "rt", "figure"}
_APPARATUS = re.compile(
    r"\b(?:toc|titlepage|halftitlepage|cover|imprint|colophon|copyright-page|dedication|noteref|pagebreak"
    r"|(?:foot|end|rear)notes?)\b"
)


def blocks(archive: Archive) -> Iterator[Block]:
    package_path = (
        attribute(archive.xml("META-INF/container.xml").find(".//{*}rootfile"), "full-path") or ""
    )
    package, reader = archive.xml(package_path), _Reader(archive.name)
    items = {attribute(item, "id"): item for item in package.iterfind(".//{*}item")}
    locked = (
        archive.read("META-INF/encryption.xml").decode("utf-8", "replace")
        if "META-INF/encryption.xml" in archive.members
        else ""
    )
    for title in package.findall(".//{*}title")[:1]:
        reader.found += blocks_from([(title.text or "", False)], 0, level=1)
    for reference in package.iterfind(".//{*}itemref"):
        item = items.get(attribute(reference, "idref"))
        if (
            attribute(reference, "linear") == "no"
            or "nav" in (attribute(item, "properties") or "").split()
        ):
            continue
        href = attribute(item, "href") or ""
        if href and href in locked:
            raise archive.encrypted()
        member = posixpath.normpath(posixpath.join(posixpath.dirname(package_path), unquote(href)))
        reader.read(decode(archive.read(member), f"{archive.name}: {member}"))
    yield from reader.found


class _Reader(HTMLParser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.found: list[Block] = []
        self._name = name
        self._runs: list[TextRun] = []
        #: Each open element: its name, and whether it is left out and whether italic.
        self._open: list[tuple[str, bool, bool]] = []

    def read(self, document: str) -> None:
        self.feed(document)
        self.close()
        self._flush()
        self.reset()
        self._open = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        hidden, italic = self._open[-1][1:] if self._open else (False, False)
        if tag in _BLOCKS or tag == "hr":
            self._flush()
        if tag in ("br", "hr") and not hidden:
            self._runs.append(("\n" if tag == "br" else "* * *\n", False))
        if tag == "p" and self._open and self._open[-1][0] == "p":
            self._open.pop()
        if tag not in _VOID:
            marks = " ".join(value or "" for key, value in attrs if key in ("epub:type", "role"))
            hidden |= tag in _NOT_PROSE or bool(_APPARATUS.search(marks))
            self._open.append((tag, hidden, italic or tag in ("i", "em")))
        if len(self._open) > MAX_NESTING:
            raise InputError(
                f"{self._name} is nested more than {MAX_NESTING} deep, which is the limit."
            )

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._flush()
        names = [name for name, _, _ in self._open]
        if tag in names:
            del self._open[len(names) - 1 - names[::-1].index(tag) :]

    def handle_data(self, data: str) -> None:
        if self._open and not self._open[-1][1]:
            self._runs.append((data.replace("\n", " "), self._open[-1][2]))

    def _flush(self) -> None:
        level = next(
            (int(name[1]) for name, _, _ in self._open if re.fullmatch(r"h[1-6]", name)), 0
        )
        self.found += blocks_from(self._runs, self.found[-1].line + 1 if self.found else 1, level)
        self._runs = []
