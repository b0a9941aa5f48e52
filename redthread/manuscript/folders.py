"""A folder of chapters, in the order that their names give."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf
from pathlib import Path

from redthread.manuscript.blocks import Document
from redthread.manuscript.files import SUFFIXES, FileReader, folder_named, named
from redthread.manuscript.limits import MAX_FILES, require_shallow
from redthread.manuscript.omissions import Aside
from redthread.manuscript.structure.labels import LONGEST_HEADING, is_sure, label_of, unless_unnamed
from redthread.resources import data, patterns_in
from redthread_core import InputError

_pattern = patterns_in("manuscripts")
_SORTING_PREFIX = re.compile(r"\d{4}-\d\d-\d\d[-_ ]*|\d+(?:[-_.]\d+)*(?:[-_. ]+|$)")


def natural_order(path: Path) -> list[list[int | str]]:
    """Sorts 2.md before 10.md."""
    return [_pieces(part) for part in (*path.parts[:-1], path.stem)]


def _pieces(name: str) -> list[int | str]:
    pieces = re.split(r"(\d+)", re.sub(r"(?<=[^\W\d])[-_ .]+(?=\d)", "", name.casefold()))
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _in_story_order(paths: Sequence[Path]) -> list[Path]:
    """Also Prologue before Chapter One, Chapter Four before Five, and V before IX."""
    names = {path: re.sub("_|(?<=[^ ])-(?=[^ ])", " ", _stem(path)) for path in paths}
    # Every name may begin with the book's title.
    titles = {name.partition(" - ")[0] for name in names.values()}
    labels = {
        path: label_of(name.partition(" - ")[2] if len(titles) == 1 else name)
        for path, name in names.items()
    }
    counted = [label for label in labels.values() if not label.is_named]
    # "Ch 4" and "Chapter 3" sort together, but "Dream 1" and "Letter 1" are two series.
    by_number = all(
        label.number is not None and (label.kind or not label.word) for label in counted
    )

    def key(path: Path) -> tuple[int, float, list[int | str]]:
        label, name = labels[path], _stem(path)
        if label.kind and label.number is not None:
            name = f"{label.word} {label.number} {name}" if label.numerals != "digits" else name
        edge = {"opening": -1, "closing": 1}.get(label.kind, 0)
        return (
            edge,
            (inf if label.number is None else label.number) if by_number else 0,
            _pieces(name),
        )

    return sorted(sorted(paths), key=key)


def _in_stated_order(found: list[Document]) -> list[Document]:
    """Files with no numbers in their names may have them in their metadata or first headings."""
    if any(re.search(r"\d", document.file.stem) for document in found):
        return found
    places: list[float | None] = [document.order for document in found]
    if None in places:
        firsts = ([b.text for b in d.blocks if b.text and not b.aside][:2] for d in found)
        labels = ([label_of(text[:LONGEST_HEADING]) for text in texts] for texts in firsts)
        edges = {"opening": -inf, "closing": inf}
        places = [
            next(
                (
                    edges.get(one.kind, one.number)
                    for one in some
                    if is_sure(one) and one.kind != "part"
                ),
                None,
            )
            for some in labels
        ]
    if None in places or len(set(places)) < len(places):
        return found
    return [document for _, document in sorted(zip(places, found, strict=True))]


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def name_of(path: Path) -> str:
    """What a file's name says as a heading: 02-the-storm.md gives "The storm"."""
    name = _stem(path)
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


def documents(folder: Path, reader: FileReader, depth: int = 1) -> list[Document]:
    paths = sorted(entries(folder))
    others = {p for p in paths if _pattern("not_the_book").fullmatch(p.stem)}
    readable = {
        path
        for path in paths
        if any(
            f.suffix.lower() in SUFFIXES for f in (files_under(path) if path.is_dir() else [path])
        )
    }
    chapters = readable - others or readable
    for path in (path for path in paths if path not in chapters):
        leave_out(files_under(path) if path.is_dir() else [path], reader)
    found: list[Document] = []
    folders = sum(path.is_dir() for path in chapters)
    for path in _in_story_order([*chapters]):
        if path.is_file():
            document = reader.document(path)
            found.append(named(document, document.title or name_of(path), depth))
        elif not path.is_dir():
            leave_out([path], reader)
        # A lone folder, or one called Manuscript or the like, divides nothing.
        elif unless_unnamed(path.name) and (folders > 1 or not label_of(name_of(path)).is_bare):
            found += [folder_named(path, name_of(path), depth), *documents(path, reader, depth + 1)]
        else:
            found += documents(path, reader, depth)
    return found if folders else _in_stated_order(found)
