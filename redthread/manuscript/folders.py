"""A folder of chapters, in the order that their names give."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from redthread.manuscript.blocks import Document
from redthread.manuscript.files import SUFFIXES, FileReader, folder_named, named
from redthread.manuscript.limits import MAX_FILES, require_shallow
from redthread.manuscript.omissions import Aside
from redthread.manuscript.structure.labels import label_of, unless_unnamed
from redthread.resources import data
from redthread_core import InputError

_SORTING_PREFIX = re.compile(r"\d{4}-\d\d-\d\d[-_ ]*|\d+(?:[-_.]\d+)*(?:[-_. ]+|$)")


def natural_order(path: Path) -> list[list[int | str]]:
    """Sorts 2.md before 10.md."""
    return [_pieces(part) for part in (*path.parts[:-1], path.stem)]


def _pieces(name: str) -> list[int | str]:
    pieces = re.split(r"(\d+)", re.sub(r"[-_ .]+(?=\d)", "", name.casefold()))
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _story_order(path: Path) -> tuple[int, list[int | str]]:
    """Also Prologue before Chapter One, Chapter Four before Five, and V before IX."""
    name = path.name if path.is_dir() else path.stem
    label = label_of(re.sub("[-_]", " ", name))
    if label.numerals in ("roman", "words") and (label.kind or not label.title):
        name = f"{label.word} {label.number} {label.title}"
    return {"opening": -1, "closing": 1}.get(label.kind, 0), _pieces(name)


def name_of(path: Path) -> str:
    """What a file's name says as a heading: 02-the-storm.md gives "The storm"."""
    name = path.name if path.is_dir() else path.stem
    if prefix := _SORTING_PREFIX.match(name):
        name = name[prefix.end() :]
    name = name if " " in name else re.sub("[-_]+", " ", name)
    return unless_unnamed(name[:1].upper() + name[1:])


def entries(folder: Path) -> list[Path]:
    """Without what the system, an editor or redthread itself leaves in a folder."""
    try:
        found = list(folder.iterdir())
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}.") from None
    return [
        path
        for path in found
        if not path.name.startswith((".", "~$", "__MACOSX"))
        and not path.name.endswith("waivers.toml")
        if path.name not in ("Thumbs.db", "desktop.ini")
        # A link to a folder that holds this one would never end.
        if not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve()))
    ]


def files_under(folder: Path) -> list[Path]:
    def walk(parent: Path, depth: int) -> Iterator[Path]:
        require_shallow(depth, folder)
        for path in sorted(entries(parent)):
            yield from walk(path, depth + 1) if path.is_dir() else [path] * path.is_file()

    found = list(islice(walk(folder, 0), MAX_FILES + 1))
    if found[MAX_FILES:]:
        raise InputError(f"{folder} holds more than {MAX_FILES:,} files, which is the limit.")
    return found


def leave_out(files: Sequence[Path], reader: FileReader) -> None:
    pictures = data("manuscripts")["pictures"].split()
    for file in files:
        suffix = file.suffix.lower()
        unreadable = Aside.PICTURES if suffix in pictures else Aside.UNKNOWN
        reader.leave_out(Aside.OUTSIDE if suffix in SUFFIXES else unreadable, file)


def documents(folder: Path, reader: FileReader, depth: int = 1) -> Iterator[Document]:
    paths = sorted(entries(folder), key=lambda path: (_story_order(path), path.name))
    others = {p for p in paths if re.fullmatch(data("manuscripts")["not_the_book"], p.stem, re.I)}
    readable = {
        path
        for path in paths
        if any(
            f.suffix.lower() in SUFFIXES for f in (files_under(path) if path.is_dir() else [path])
        )
    }
    chapters = readable - others or readable
    folders = sum(path.is_dir() for path in chapters)
    for path in paths:
        if path not in chapters or not (path.is_dir() or path.is_file()):
            leave_out(files_under(path) if path.is_dir() else [path], reader)
        elif not path.is_dir():
            document = reader.document(path)
            yield named(document, document.title or name_of(path), depth)
        elif folders > 1 or not label_of(name_of(path)).is_bare:
            yield folder_named(path, name_of(path), depth)
            yield from documents(path, reader, depth + 1)
        else:  # a lone folder, such as chapters/, divides nothing
            yield from documents(path, reader, depth)
