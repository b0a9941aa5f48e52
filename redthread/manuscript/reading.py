"""Files and folders to one manuscript."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from redthread.manuscript import plain
from redthread.manuscript.decoding import read_text
from redthread.manuscript.structure import Section, sections
from redthread_core import InputError

_TEXT = (".md", ".markdown", ".txt")


@frozen
class Manuscript:
    title: str
    sections: tuple[Section, ...]


def read_manuscript(paths: Sequence[Path]) -> Manuscript:
    titles, found = [], []
    for file in (file for path in paths for file in _files(path)):
        title, scenes = sections(list(plain.blocks(read_text(file))), file, in_lines=True)
        titles.append(title)
        found += scenes
    if not any(section.text.words for section in found):
        raise InputError(f"there is no prose in {', '.join(map(str, paths))}.")
    return Manuscript(titles[0] or paths[0].resolve().stem, tuple(found))


def natural_order(path: Path) -> list[list[int | str]]:
    """Sorts 2.md before 10.md."""
    parts = (*path.parts[:-1], path.stem)
    return [
        [int(p) if n % 2 else p for n, p in enumerate(re.split(r"(\d+)", part.casefold()))]
        for part in parts
    ]


def _files(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from sorted((p for p in path.rglob("*") if p.suffix in _TEXT), key=natural_order)
    else:
        yield path
