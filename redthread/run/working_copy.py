"""scenes/*.md: a copy of the committed prose that the author may edit."""

from __future__ import annotations

import json
import re
from pathlib import Path

from attrs import frozen

from redthread.manuscript.decoding import read_text
from redthread.manuscript.plain import unwrapped
from redthread_core import InputError, Text
from redthread_core.book import Book
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

_NAME = re.compile(r"\d{4,}-([A-Za-z0-9_-]+)\.md")


@frozen
class HandEdit:
    number: int
    path: Path
    text: str


def _essence(raw: str) -> str:
    """A hash that is blind to what editors do to line ends and wrapping."""
    return content_hash("\n".join(" ".join(p.text.split()) for p in Text(raw).paragraphs))[:16]


class WorkingCopy:
    def __init__(self, folder: Path, book: Book) -> None:
        self.folder = folder
        self._book = book
        # What we last wrote to each file tells a stale copy from the author's edit.
        self._manifest_path = folder.parent / ".copies.json"
        try:
            self._written: dict[str, str] = dict(json.loads(self._manifest_path.read_bytes()))
        except (OSError, ValueError, TypeError):
            self._written = {}

    def path(self, number: int) -> Path:
        return self.folder / f"{number:04}-{self._book.plan.scenes[number - 1].id}.md"

    def edits(self) -> list[HandEdit]:
        """The scenes whose files the author has changed. Looking changes nothing."""
        files = self._files()
        found = []
        for number, commit in self._book.committed():
            path = files.get(commit.scene)
            if path and (text := self._edited(commit.scene, path)) is not None:
                found.append(HandEdit(number, path, text))
        return found

    def refresh(self) -> None:
        """Make the folder match the journal, leaving every hand edit as it is."""
        files = self._files()
        for number, commit in self._book.committed():
            path = files.pop(commit.scene, None)
            if path and path != self.path(number):
                path = path.replace(self.path(number))
            if path is None or self._edited(commit.scene, path) is None:
                self._write(number)
        for scene_id, path in files.items():
            if self._edited(scene_id, path) is None:
                path.unlink()  # the journal has it
            else:
                aside = (
                    self.folder.parent / "set-aside" / f"{_essence(read_text(path))}-{path.name}"
                )
                aside.parent.mkdir(exist_ok=True)
                path.replace(aside)
        self._save_manifest()

    def put(self, number: int, replacing: str | None = None) -> None:
        """Copy out one commit. A hand edit is replaced only if it is the text `replacing`."""
        path = self.path(number)
        edited = self._edited(path.stem.partition("-")[2], path) if path.exists() else None
        if edited is None or edited == replacing:
            self._write(number)
            self._save_manifest()

    def _write(self, number: int) -> None:
        commit = self._book.commit_at(number)
        assert commit is not None
        raw, path = self._book.text(commit).raw, self.path(number)
        if not path.exists() or _essence(_prose(path)) != _essence(raw):
            write_atomically(path, raw + "\n")
        self._written[commit.scene] = _essence(raw)

    def _save_manifest(self) -> None:
        write_atomically(self._manifest_path, json.dumps(self._written))

    def _edited(self, scene_id: str, path: Path) -> str | None:
        commit = self._book.commits.get(scene_id)
        ours = {self._written.get(scene_id), commit and _essence(self._book.text(commit).raw)}
        if _essence(read_text(path)) in ours:
            return None
        text = _prose(path)
        return None if _essence(text) in ours else text

    def _files(self) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for path in sorted(self.folder.glob("*.md")):
            if named := _NAME.fullmatch(path.name):
                if other := files.get(named[1]):
                    raise InputError(f"{other} and {path} are the same scene; move one away.")
                files[named[1]] = path
        return files


def _prose(path: Path) -> str:
    return unwrapped(read_text(path))
