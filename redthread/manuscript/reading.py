"""Files, folders and projects to one manuscript. The source is only ever read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path

from attrs import field, frozen

from redthread.decoding import decode, read_bytes
from redthread.manuscript import folders
from redthread.manuscript.blocks import Block, Document, Role
from redthread.manuscript.files import FileReader, named
from redthread.manuscript.omissions import Omission
from redthread.manuscript.projects.finding import project_at
from redthread.manuscript.structure.labels import label_of
from redthread.manuscript.structure.sections import Section, sections
from redthread.monitor import Monitor
from redthread.phrasing import shortened
from redthread_core import InputError

#: A scene longer than the first in a book of no chapters, or than the second in any, is suspect.
LONG_SCENE, LONG_BOOK = 4000, 20_000


def one_or_more(shapes: str | Sequence[str]) -> tuple[str, ...]:
    return (shapes,) if isinstance(shapes, str) else tuple(shapes)


@frozen
class Hints:
    """What the author says of their files, in place of a guess."""

    encoding: str | None = None
    #: What the headings look like, with # for a number and * for any text.
    headings: tuple[str, ...] = field(default=(), converter=one_or_more)


NO_HINTS = Hints()


@frozen
class Manuscript:
    title: str
    sections: tuple[Section, ...]
    left_out: tuple[Omission, ...] = ()
    #: Where the reading may be wrong, and what the author can do.
    doubts: tuple[str, ...] = ()

    def tell(self, monitor: Monitor) -> None:
        for message in (*self.left_out, *self.doubts):
            monitor.notice(str(message))


def read_manuscript(paths: Sequence[Path], hints: Hints = NO_HINTS) -> Manuscript:
    reader, documents, stated = FileReader(hints.encoding), list[Document](), ""
    for path in paths:
        title, more = _documents(path, reader, alone=len(paths) == 1)
        stated, documents = stated or title, documents + more
    title, found = sections(documents, hints.headings, reader.omissions)
    left_out = tuple(reader.omissions)
    if not any(section.text.words for section in found):
        names = ", ".join(map(str, paths))
        raise InputError("\n".join((f"there is no prose in {names}.", *map(str, left_out))))
    doubts = (*_of_encodings(reader), *_of_structure(found), *_of_order(found))
    return Manuscript(stated or title or paths[0].resolve().stem, tuple(found), left_out, doubts)


def _documents(path: Path, reader: FileReader, alone: bool) -> tuple[str, list[Document]]:
    """The title in its metadata, and its documents."""
    if project := project_at(path):
        if path.is_dir():
            others = (f for f in folders.files_under(path) if not f.is_relative_to(project.root))
            folders.leave_out([file for file in others if file.suffix != ".msk"], reader)
        return project.read(reader)
    if path.is_dir():
        return "", folders.documents(path, reader)
    document = reader.document(path)
    if alone and label_of(document.title).could_name_a_book:
        return document.title, [named(document, "")]
    return "", [named(document, document.title or folders.name_of(path))]


def _of_encodings(reader: FileReader) -> Iterator[str]:
    for encoding, names in reader.guessed.items():
        yield (
            f"Not in Unicode, and read as {encoding}: {shortened(', '.join(names))}. If accents "
            "or quotation marks come out wrong, name the encoding with --encoding."
        )


def _of_structure(found: Sequence[Section]) -> Iterator[str]:
    longest = max(found, key=lambda section: section.text.word_count)
    words = longest.text.word_count
    undivided = sum(section.opens_chapter for section in found) < 2
    total = sum(section.text.word_count for section in found)
    if words >= LONG_BOOK or (undivided and (words >= LONG_SCENE or total >= LONG_BOOK)):
        yield (
            f"No chapter headings were found in {total if undivided else words:,} words of "
            f"{longest.file}. If there are some, say what they look like, with # for a number and "
            '* for any text: --headings "Day #: *"'
        )


def _of_order(found: Sequence[Section]) -> Iterator[str]:
    chapters = [(label_of(s.chapter), s) for s in found if s.opens_chapter]
    numbered = [
        (label.number, s) for label, s in chapters if label.kind == "chapter" and label.number
    ]
    for (before, first), (number, second) in pairwise(numbered):
        twice = number == before and not re.search(r"\d(?:\.\d|[a-d]\b)", second.chapter)
        if first.file == second.file or second.document or second.part:
            continue
        if twice or 1 < number < before:
            yield (
                f"{second.file} has {second.chapter}, and by its name is read after {first.file}, "
                f"which has {first.chapter}. If that is wrong, name the right files in order."
            )
            return


def read_as_markdown(file: Path, encoding: str | None = None) -> str:
    """Any readable file as text, with its headings, lists and tables; a text file as it is."""
    content = read_bytes(file)
    if (document := FileReader(encoding).formatted(content, file)) is None:
        return decode(content, str(file), encoding)
    shown = (block for block in document.blocks if block.text and block.line and not block.aside)
    rows = groupby(shown, key=lambda block: block.cell[0] if block.cell else -1)
    return "\n\n".join(line for row, blocks in rows for line in _typed(list(blocks), row >= 0))


def _typed(blocks: Sequence[Block], is_row: bool) -> Iterator[str]:
    if is_row:
        cells = [""] * (1 + max(block.cell[1] for block in blocks if block.cell))
        for block in blocks:
            column = block.cell[1] if block.cell else 0
            cells[column] = f"{cells[column]} {block.text.replace('|', '/')}".strip()
        yield f"| {' | '.join(cells)} |"
        return
    for block in (block for block in blocks if block.role is not Role.TITLE_PAGE):
        if block.level:
            yield f"{'#' * min(block.level + (block.role is not Role.TITLE), 6)} {block.text}"
        elif block.item:
            yield f"{'  ' * (block.item - 1)}- {block.text}"
        else:
            yield f"**{block.text}**" if block.prominent else block.text
