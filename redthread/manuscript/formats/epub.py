"""EPUB: the pages of the spine, in order."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property, partial
from html import unescape
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from redthread.decoding import decode
from redthread.manuscript.blocks import Block, Role
from redthread.manuscript.formats.archive import Archive, attribute
from redthread.manuscript.formats.pages import Pages
from redthread.manuscript.formats.web_page import WebPage
from redthread.manuscript.limits import Allowance
from redthread.manuscript.omissions import Aside
from redthread.manuscript.structure.labels import unless_unnamed

_LINK = re.compile(r"""<a\b[^<>]*\bhref=["']([^"'#]+)[^<>]*>(.{0,400}?)</a>""", re.DOTALL)


def _beside(member: str, address: str) -> str:
    path = unquote(address.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), path))


class Epub:
    def __init__(self, archive: Archive, encoding: str | None) -> None:
        self._archive, self._encoding = archive, encoding
        root = archive.xml("META-INF/container.xml").find(".//{*}rootfile")
        self._path = attribute(root, "full-path") or ""
        self._package = archive.xml(self._path)
        self._items = {attribute(item, "id"): item for item in self._package.iterfind(".//{*}item")}
        self._sheets: dict[str, str] = {}
        references = archive.xml_if_present("META-INF/encryption.xml").iterfind(
            ".//{*}CipherReference"
        )
        self._locked = {_beside("", attribute(one, "URI") or "") for one in references}
        self._readable = archive.members - self._locked

    @cached_property
    def title(self) -> str:
        return " ".join(self._package.findtext(".//{*}title", "").split())

    def blocks(self) -> list[Block]:
        pages, names, allowance = Pages(), self._names(), Allowance()
        spine = {
            self._member(item): Aside.NOTES if attribute(reference, "linear") == "no" else None
            for reference in self._package.iterfind(".//{*}itemref")
            if (item := self._page(attribute(reference, "idref"))) is not None
        }
        for item in filter(_is_page, self._items.values()):
            if "nav" in (attribute(item, "properties") or "").split():
                spine[self._member(item)] = Aside.CONTENTS
            elif self._member(item) in self._archive.members:
                spine.setdefault(self._member(item), Aside.OUTSIDE)
        for member, aside in spine.items():
            if member in self._locked:
                raise self._archive.encrypted()
            source = self._text(member, self._encoding)
            allowance.spend([re.sub("<[^<>]*>", "", source)], self._archive.name)
            if not aside and (
                member in names or not re.search(r"_split_0*[1-9]", member) or not names
            ):
                # A page that the contents do not list is the rest of a long chapter.
                listed = member in names or not names or not pages.blocks
                role = Role.NAME if listed else Role.BREAK
                pages.blocks.append(
                    Block(unless_unnamed(names.get(member, "")), 0, int(listed), role=role)
                )
            name = f"{self._archive.name}: {member}"
            WebPage(source, name, partial(self._sheet, member)).add_to(pages, aside)
        return pages.blocks

    def _member(self, item: Element) -> str:
        return _beside(self._path, attribute(item, "href") or "")

    def _text(self, member: str, encoding: str | None = None) -> str:
        return decode(self._archive.read(member), f"{self._archive.name}: {member}", encoding)

    def _page(self, key: str | None) -> Element | None:
        """An item of the spine, or the page that stands in for it if it is a picture."""
        if key not in self._items:
            raise self._archive.corrupt(f"its spine names {key}, which its manifest lacks")
        for _ in self._items:
            if (item := self._items.get(key)) is None or _is_page(item):
                return item
            key = attribute(item, "fallback") or ""
        return None

    def _sheet(self, page: str, address: str) -> str:
        member = _beside(page, address)
        if member in self._readable and member not in self._sheets:
            self._sheets[member] = ""  # so that sheets which import each other end
            own = self._text(member)
            imports = re.findall(r"""@import\s+(?:url\()?["']?([^"');\s]+)""", own)
            self._sheets[member] = (
                "".join(self._sheet(member, other) for other in imports[:5]) + own
            )
        return self._sheets.get(member, "")

    def _names(self) -> dict[str, str]:
        """What the book's own table of contents calls each page."""
        names: dict[str, str] = {}
        for item in self._items.values():
            if (member := self._member(item)) not in self._readable:
                continue
            if "nav" in (attribute(item, "properties") or "").split():
                for address, label in _LINK.findall(self._text(member).partition("</nav>")[0]):
                    label = unescape(re.sub("<[^<>]*>", "", label))
                    names.setdefault(_beside(member, address), " ".join(label.split()))
            elif member.endswith(".ncx"):
                for point in self._archive.xml(member).iterfind(".//{*}navPoint"):
                    address = attribute(point.find("{*}content"), "src") or ""
                    label = point.findtext("{*}navLabel/{*}text", "")
                    names.setdefault(_beside(member, address), " ".join(label.split()))
        return {page: "" if name == self.title else name for page, name in names.items()}


def _is_page(item: Element) -> bool:
    return "html" in (attribute(item, "media-type") or "html")
