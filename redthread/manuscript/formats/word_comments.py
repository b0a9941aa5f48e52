"""Put comments on words of a DOCX. A run may be split in two; the rest stays as it is."""

from __future__ import annotations

import io
import posixpath
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from lxml import etree

from redthread.decoding import normalised
from redthread.manuscript.edition import one_line
from redthread.manuscript.formats import word
from redthread.manuscript.formats.archive import Archive, attribute, tag

_COMMENTS_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_PACKAGE = "{http://schemas.openxmlformats.org/package/2006"
#: In the usual form of the format, and in the strict one.
_LINK_TYPES = (
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments",
    "http://purl.oclc.org/ooxml/officeDocument/relationships/comments",
)
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_UNCOUNTED = re.compile(r"[\s*_\\\u0300-\u036f]+")
Element = Any


class Comment(NamedTuple):
    #: The paragraph's number and the index in its `skeleton`, of the first letter and the last.
    first: tuple[int, int]
    last: tuple[int, int]
    lines: Sequence[str]


def skeleton(text: str) -> str:
    """The characters that a paragraph has both in the file and once it has been read."""
    return _UNCOUNTED.sub("", one_line(unicodedata.normalize("NFD", normalised(text))))


@cache
def _size(letter: str) -> int:
    return len(skeleton(letter))


def skeleton_offsets(text: str) -> list[int]:
    """Where in `text` each character of its skeleton is."""
    return [at for at, letter in enumerate(text) for _ in range(_size(letter))]


class WordFile:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._main = word.main_part(self._archive)
        self._changed: dict[str, Element] = {}
        self._body = self._part(self._main)
        self._namespace = self._body.tag.removesuffix(tag(self._body))
        self._pieces = word.pieces_by_paragraph(self._archive, self._body)
        self._comments = self._comments_part()
        self._letters: dict[int, list[tuple[Element, int]]] = {}

    def skeletons(self) -> dict[int, str]:
        return {n: "".join(skeleton(text) for text, _ in own) for n, own in self._pieces.items()}

    def clear_our_comments(self) -> list[str]:
        """Take out those of an earlier report. Gives the text of any that stay, for a reply."""
        members = sorted(self._archive.members)
        lists = [name for name in members if re.fullmatch(r"word/comments[A-Z]\w+\.xml", name)]
        answered = {attribute(e, "paraIdParent") for n in lists for e in self._archive.xml(n)} - {
            None
        }
        kept, numbers, keys = [], set(), set()
        for comment in [c for c in self._comments if attribute(c, "author") == word.OUR_COMMENTS]:
            own = {attribute(paragraph, "paraId") for paragraph in comment} - {None}
            if own & answered:
                kept.append("".join(comment.itertext()))
            else:
                numbers.add(attribute(comment, "id"))
                keys |= own
                self._comments.remove(comment)
        marks = ("{*}commentRangeStart", "{*}commentRangeEnd", "{*}commentReference")
        for mark in [mark for mark in self._body.iter(*marks) if attribute(mark, "id") in numbers]:
            (parent := mark.getparent()).remove(mark)
            if tag(parent) == "r" and all(tag(child) == "rPr" for child in parent):
                parent.getparent().remove(parent)
        # Word lists each comment again in other parts, by its paragraph and then by a second key.
        for name in sorted(lists, key=lambda name: "Extensible" in name) if keys else ():
            for entry in list(root := self._part(name)):
                if (
                    own := {attribute(entry, "paraId"), attribute(entry, "durableId")} - {None}
                ) & keys:
                    keys |= own
                    root.remove(entry)
        return kept

    def with_comments(self, comments: Sequence[Comment]) -> bytes:
        used = (
            attribute(one, "id") or "" for root in self._changed.values() for one in root.iter()
        )
        numbers = count(1 + max((int(n) for n in used if re.fullmatch(r"\d{1,9}", n)), default=0))
        # The marks to put in each piece of text, by their offset in it.
        marks: dict[Element, dict[int, list[Element]]] = defaultdict(lambda: defaultdict(list))
        for comment, number in zip(sorted(comments), map(str, numbers), strict=False):
            self._comments.append(self._comment(number, comment.lines))
            reference = self._new("r")
            reference.append(self._new("commentReference", id=number))
            first, start = self._place(*comment.first, after=False)
            last, end = self._place(*comment.last, after=True)
            marks[first][start].append(self._new("commentRangeStart", id=number))
            marks[last][end][:0] = self._new("commentRangeEnd", id=number), reference
        for piece, by_offset in marks.items():
            for offset in sorted(by_offset, reverse=True):
                self._insert(piece, offset, by_offset[offset])
        return self._saved()

    def _place(self, paragraph: int, index: int, after: bool) -> tuple[Element, int]:
        """A child of a run, and an offset in it. One that is no text has only 0 and 1."""
        if paragraph not in self._letters:
            self._letters[paragraph] = [
                (piece, at)
                for text, piece in self._pieces[paragraph]
                for at in skeleton_offsets(text)
            ]
        letters = self._letters[paragraph]
        # A list's number is in no piece, so the letter after it stands in.
        later = (letters[n] for n in range(index, len(letters)) if letters[n][0] is not None)
        piece, at = next(later, letters[-1])
        if (holder := self._holder(piece)) is not piece or tag(piece) != "t":
            return holder, int(after)
        while after and unicodedata.combining(piece.text[at + 1 : at + 2] or " "):
            at += 1
        return piece, at + after

    def _holder(self, piece: Element) -> Element:
        """Word keeps no comment inside a text box or an equation, so it goes round the whole."""
        for ancestor in piece.iterancestors():
            parent = ancestor.getparent()
            in_run = parent is not None and parent.tag == f"{self._namespace}r"
            if in_run or tag(ancestor) in ("oMath", "oMathPara"):
                piece = ancestor
        return piece

    def _insert(self, piece: Element, offset: int, marks: Sequence[Element]) -> None:
        """Offsets in one piece come last first, so the piece keeps what is before each."""
        run = piece.getparent()
        in_run = tag(run) == "r"
        leads = not in_run or all(tag(one) == "rPr" for one in piece.itersiblings(preceding=True))
        anchor = run if in_run else piece
        if leads and not offset:
            for mark in marks:
                anchor.addprevious(mark)
            return
        if in_run:
            _split(run, piece, offset)
        for mark in reversed(marks):
            anchor.addnext(mark)

    def _new(self, name: str, **attributes: str) -> Element:
        named = {self._namespace + key: value for key, value in attributes.items()}
        return etree.Element(self._namespace + name, named, nsmap={"w": self._namespace[1:-1]})

    def _comment(self, number: str, lines: Sequence[str]) -> Element:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        comment = self._new("comment", id=number, author=word.OUR_COMMENTS, date=now, initials="rt")
        for line in lines:
            paragraph = etree.SubElement(comment, f"{self._namespace}p")
            run = etree.SubElement(paragraph, f"{self._namespace}r")
            text = etree.SubElement(run, f"{self._namespace}t", {_SPACE: "preserve"})
            text.text = one_line(line)
        return comment

    def _part(self, name: str) -> Element:
        self._archive.xml(name)  # refuses entities, and what is nested too deeply
        parser = etree.XMLParser(
            resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True
        )
        return self._changed.setdefault(name, etree.fromstring(self._archive.read(name), parser))

    def _listing(self, name: str, root: str) -> Element:
        if name in self._archive.members:
            return self._part(name)
        return self._changed.setdefault(
            name, etree.Element(root, nsmap={None: root[1:].partition("}")[0]})
        )

    def _comments_part(self) -> Element:
        folder, file = posixpath.split(self._main)
        listing = f"{folder}/_rels/{file}.rels"
        links = self._listing(listing, f"{_PACKAGE}/relationships}}Relationships")
        link = next((one for one in links if one.get("Type", "").endswith("/comments")), None)
        if link is None:
            keys = {one.get("Id") for one in links}
            key = next(f"rId{n}" for n in count(1) if f"rId{n}" not in keys)
            fields = {
                "Id": key,
                "Type": _LINK_TYPES["purl" in self._namespace],
                "Target": "comments.xml",
            }
            link = etree.SubElement(links, links.tag.removesuffix("s"), fields)
        else:
            del self._changed[listing]
        name = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        if name in self._archive.members:
            return self._part(name)
        types = self._listing("[Content_Types].xml", f"{_PACKAGE}/content-types}}Types")
        if all(one.get("PartName") != f"/{name}" for one in types):
            fields = {"PartName": f"/{name}", "ContentType": _COMMENTS_TYPE}
            etree.SubElement(types, types.tag.replace("Types", "Override"), fields)
        return self._changed.setdefault(name, self._new("comments"))

    def _saved(self) -> bytes:
        written = {
            name: etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
            for name, root in self._changed.items()
        }
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as copy:
            for name in dict.fromkeys((*self._archive.members, *written)):
                copy.writestr(name, written.get(name) or self._archive.read(name))
        return buffer.getvalue()


def _split(run: Element, piece: Element, offset: int) -> None:
    """Move what follows the offset, if anything does, into a second run that is set alike."""
    later = [piece] * (not offset) + list(piece.itersiblings())
    if tag(piece) == "t" and 0 < offset < len(piece.text):
        rest = etree.Element(piece.tag, {_SPACE: "preserve"})
        piece.text, rest.text = piece.text[:offset], piece.text[offset:]
        piece.set(_SPACE, "preserve")
        later.insert(0, rest)
    if later:
        run.addnext(second := etree.Element(run.tag, run.attrib))
        second.extend([*map(deepcopy, run.iterfind("{*}rPr")), *later])
