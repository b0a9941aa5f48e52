"""Manuskript, as a folder or as one zipped .msk: the outline, less what is not compiled."""

from __future__ import annotations

import re
from pathlib import Path, PurePosixPath

from attrs import evolve

from redthread.decoding import read_bytes
from redthread.manuscript.blocks import Block, Document
from redthread.manuscript.files import FileReader, folder_named, named
from redthread.manuscript.folders import files_under, natural_order
from redthread.manuscript.formats.archive import Archive
from redthread.manuscript.omissions import Aside
from redthread.manuscript.structure.labels import unless_unnamed
from redthread_core import InputError

# Each file opens with `key: value` lines, whose values may go on in indented lines.
_HEADER = re.compile(r"(?:\w[^\n:]*:.*(?:\n|\Z)(?:[ \t].*\n)*)*")
# A reference to a character, a text, a plot or a place, as in {C:0:Mara}.
_LINK = re.compile(r"\{[CTPW]:\d+:([^{}\n]*)\}")
_FIELD = re.compile(r"^(\w[^\n:]*):[ \t]*(.*)", re.MULTILINE)


def read(index: Path, reader: FileReader) -> tuple[str, list[Document]]:
    archive = Archive(read_bytes(index), str(index)) if index.suffix.lower() == ".msk" else None
    root = index if archive else index.parent
    members = (
        archive.members if archive else {f.relative_to(root).as_posix() for f in files_under(root)}
    )
    if not any(member.startswith("outline/") for member in members):
        raise InputError(f"{root} has no outline. Save it again with Manuskript 0.3 or later.")
    title, documents = "", []
    #: The titles of the folders that are compiled.
    titles: dict[PurePosixPath, tuple[str, ...] | None] = {PurePosixPath("outline"): ()}
    for path in sorted(map(PurePosixPath, members), key=_outline_order):
        if path.suffix not in (".md", ".txt") or path.parts[0] not in (
            "outline",
            "characters",
            "infos.txt",
        ):
            continue
        text = reader.text(
            archive.read(str(path)) if archive else read_bytes(root / path), str(root / path)
        )
        header = found[0] if (found := _HEADER.match(text)) else ""
        fields = {key.lower(): value.strip() for key, value in _FIELD.findall(header)}
        is_folder = path.name == "folder.txt"
        above = titles.get(path.parent.parent if is_folder else path.parent, ())
        own = (
            None
            if above is None or fields.get("compile") == "0"
            else (*above, fields.get("title", ""))
        )
        if path.parts[0] != "outline":
            title = fields.get("title", "") if path.name == "infos.txt" else title
            reader.omissions.add(Aside.OUTSIDE, root / path, text)
        elif is_folder:
            titles[path.parent] = own
            documents += [folder_named(root, unless_unnamed(own[-1]), len(own))] if own else []
        elif own is None:
            reader.omissions.add(
                Aside.OUTSIDE, fields.get("title") or root / path, text[len(header) :]
            )
        else:
            body = reader.typed(
                "\n" * header.count("\n") + _LINK.sub(r"\1", text[len(header) :]), root / path
            )
            blocks = [Block(header, 1, aside=Aside.METADATA), *body.blocks]
            document = evolve(body, blocks=blocks, name=" / ".join(own), in_lines=not archive)
            documents.append(named(document, unless_unnamed(own[-1]), len(own)))
    return title, documents


def _outline_order(path: PurePosixPath) -> list[list[int | str]]:
    """A folder's own file comes before what it holds."""
    order = natural_order(Path(path))
    return order[:-1] if path.name == "folder.txt" else order
