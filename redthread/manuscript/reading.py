"""Files and folders to one manuscript. The source is only ever read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from redthread.decoding import decode, read_bytes
from redthread.manuscript import plain
from redthread.manuscript.blocks import Block
from redthread.manuscript.structure import Section, sections
from redthread_core import InputError

MAX_WORDS = 5_000_000
SUFFIXES = (".docx", ".odt", ".epub", ".rtf", ".md", ".markdown", ".txt")
_SAVE_AS = "Save it as .docx, .odt, .epub, .rtf, .md or .txt."
_UNSUPPORTED = {
    b"%PDF": "a PDF, which keeps lines and not paragraphs",
    b"\xd0\xcf\x11\xe0": "an old Word file, or an encrypted one",
}


@frozen
class Manuscript:
    title: str
    sections: tuple[Section, ...]


def read_manuscript(paths: Sequence[Path]) -> Manuscript:
    titles, found, words = [], list[Section](), 0
    for file in (file for path in paths for file in _files(path)):
        blocks, in_lines = _blocks(file)
        words += _require_within_limit(
            sum(block.text.count(" ") + 1 for block in blocks), words, file
        )
        title, scenes = sections(blocks, file, in_lines)
        titles.append(title)
        found += scenes
    if not any(section.text.words for section in found):
        raise InputError(f"there is no prose in {', '.join(map(str, paths))}.")
    return Manuscript(titles[0] or paths[0].resolve().stem, tuple(found))


def read_as_markdown(file: Path) -> str:
    """Any readable file as text, with its headings marked and a text file's layout kept."""
    blocks, in_lines = _blocks(file)
    if in_lines:
        return decode(read_bytes(file), str(file))
    return "\n\n".join(f"{'#' * block.level} {block.text}".lstrip() for block in blocks)


def natural_order(path: Path) -> list[list[int | str]]:
    """Sorts 2.md before 10.md."""
    return [
        [
            int(piece) if index % 2 else piece
            for index, piece in enumerate(re.split(r"(\d+)", part.casefold()))
        ]
        for part in (*path.parts[:-1], path.stem)
    ]


def _files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for file in sorted(path.rglob("*"), key=natural_order):
        hidden = any(
            part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(path).parts
        )
        if file.suffix.lower() in SUFFIXES and file.is_file() and not hidden:
            yield file


def _require_within_limit(words: int, so_far: int, file: Path) -> int:
    if words + so_far > MAX_WORDS:
        raise InputError(f"{file} takes the manuscript past the limit of {MAX_WORDS:,} words.")
    return words


def _blocks(file: Path) -> tuple[list[Block], bool]:
    """A file's paragraphs, and whether they are placed by line. Content decides, not the name."""
    content, name, suffix = read_bytes(file), str(file), file.suffix.lower()
    for signature, what in _UNSUPPORTED.items():
        if content.startswith(signature):
            raise InputError(f"{name} is {what}. {_SAVE_AS}")
    if content.lstrip(b"\xef\xbb\xbf \r\n")[:5] == b"{\\rtf":
        from redthread.manuscript import rich_text

        return list(rich_text.blocks(content, name)), False
    if content.startswith(b"PK\x03\x04") or suffix in (".docx", ".odt", ".epub"):
        return _archived(content, name), False
    if suffix in (".html", ".htm", ".xml", ".fodt", ".tex", ".json", ".doc", ".pdf", ".rtf"):
        raise InputError(f"{name} is in an unsupported format, or is corrupt. {_SAVE_AS}")
    text = decode(content, name)
    if len(text) > MAX_WORDS:
        _require_within_limit(len(text.split(maxsplit=MAX_WORDS)), 0, file)
    return list(plain.blocks(text)), True


def _archived(content: bytes, name: str) -> list[Block]:
    from redthread.manuscript import epub, opendocument, word
    from redthread.manuscript.archive import Archive

    archive = Archive(content, name)
    if any(member.startswith("word/") for member in archive.members):
        return list(word.blocks(archive))
    if "META-INF/container.xml" in archive.members:
        return list(epub.blocks(archive))
    if "encrypted-package" in archive.members:
        raise archive.encrypted()
    if "content.xml" in archive.members:
        return list(opendocument.blocks(archive))
    raise InputError(f"{name} is an archive of an unsupported kind. {_SAVE_AS}")
