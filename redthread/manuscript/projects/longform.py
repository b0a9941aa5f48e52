"""Obsidian Longform: the scenes that the index lists, in its order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from attrs import evolve

from redthread.decoding import normalised, read_bytes
from redthread.manuscript.blocks import Document
from redthread.manuscript.files import FileReader, folder_named, named
from redthread.manuscript.folders import files_under, leave_out
from redthread.manuscript.formats.markdown import metadata
from redthread.manuscript.limits import MAX_SCENES, require_few_scenes, require_shallow
from redthread.manuscript.structure.labels import unless_unnamed
from redthread_core import InputError


def read(index: Path, reader: FileReader) -> tuple[str, list[Document]]:
    settings = metadata(reader.text(read_bytes(index), str(index))).get("longform")
    if not isinstance(settings, dict):
        raise InputError(f"{index} has a `longform` entry that is not valid YAML. Correct it.")
    folder = index.parent / str(settings.get("sceneFolder", "")).strip("/")
    if not folder.is_dir():
        raise InputError(f"{index} keeps its scenes in {folder}, and there is no such folder.")
    files = {normalised(file.stem): file for file in folder.glob("*.md")}
    listed = list(islice(_listed(settings.get("scenes", []), 0, index), MAX_SCENES + 1))
    require_few_scenes(len(listed))
    documents = []
    for (name, depth), (_, next_depth) in pairwise([*listed, ("", 0)]):
        if name not in files:
            raise InputError(
                f"{index} lists the scene {name!r}, which {folder} lacks. Restore its file, or "
                "take it off the list."
            )
        document, title = evolve(reader.document(files[name]), name=name), unless_unnamed(name)
        if holds := next_depth > depth:
            documents.append(folder_named(folder, title, depth))
        documents.append(named(document, "" if holds else title, depth + holds))
    read = {document.file for document in documents}
    leave_out([file for file in files_under(index.parent) if file not in read], reader)
    return str(settings.get("title") or index.parent.resolve().name), documents


def _listed(scenes: object, depth: int, index: Path) -> Iterator[tuple[str, int]]:
    """A nested list holds the scenes that are indented under the one before it."""
    require_shallow(depth, index)
    if isinstance(scenes, list):
        for scene in scenes or [""] * bool(depth):
            yield from _listed(scene, depth + 1, index)
    elif scenes or depth:
        yield str(scenes), depth
