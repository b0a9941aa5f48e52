"""scenes/*.md: a copy of the committed prose that the author may edit."""

from __future__ import annotations

import hashlib
import os
import re
import time
from pathlib import Path

from attrs import frozen

from redthread.manuscript.decoding import read_text
from redthread.manuscript.plain import unwrapped
from redthread_core import InputError, Text
from redthread_core.book import Book
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

_NAME = re.compile(r"\d{4,}-([A-Za-z0-9_-]+)\.md")
#: Some file systems keep times no finer than this, in seconds.
CLOCK_GRAIN = 2


@frozen
class HandEdit:
    number: int
    path: Path
    text: str


def _essence(raw: str) -> str:
    """A hash that is blind to what editors do to line ends and wrapping."""
    return content_hash("\n".join(" ".join(p.text.split()) for p in Text(raw).paragraphs))[:16]


def same_prose(saved: str, raw: str) -> bool:
    """Whether a file, however an editor has wrapped it, still says `raw`."""
    return _essence(raw) in (_essence(saved), _essence(unwrapped(saved)))


class WorkingCopy:
    def __init__(self, folder: Path, book: Book) -> None:
        self.folder = folder
        self._book = book
        self._looked_at = 0.0
        self._saved: dict[str, float] = {}
        # What we last wrote to each file tells a stale copy from the author's edit.
        # It is only added to, and not synced: without it, a stale copy passes for an edit.
        self._manifest = folder.parent / ".copies"
        lines = (
            self._manifest.read_text("ascii", "replace").split("\n")
            if self._manifest.exists()
            else []
        )
        self._written = {name: mark for name, _, mark in (line.partition(" ") for line in lines)}

    def path(self, number: int) -> Path:
        return self.folder / f"{number:04}-{self._book.plan.scenes[number - 1].id}.md"

    def edits(self) -> list[HandEdit]:
        """The scenes whose files the author has changed. Looking changes nothing."""
        self._looked_at = time.time()
        files = self._files()
        found = []
        for number, commit in self._book.committed():
            path = files.get(commit.scene)
            if path and (text := self._edited(commit.scene, path)) is not None:
                found.append(HandEdit(number, path, text))
        return found

    def strays(self) -> list[Path]:
        """Files that the author has put in the folder, and that are no scene of the book."""
        ours = {path for scene_id, path in self._files().items() if self._written.get(scene_id)}
        ours |= {self.path(number) for number, _ in self._book.committed()}
        return sorted(path for path in self.folder.glob("[!.]*.md") if path not in ours)

    def require_synced(self) -> None:
        """Refuse to go on from a memory that the author's edits have outdated."""
        if self._looked_at and not self._touched_since(self._looked_at - CLOCK_GRAIN):
            return
        if edits := self.edits():
            self._looked_at = 0
            raise InputError(
                f"{', '.join(str(edit.path) for edit in edits)} has been edited. Run `redthread "
                f"sync {self.folder.parent}` to take your changes in, then this command again."
            )

    def refresh(self) -> list[Path]:
        """Make the folder match the journal, but for hand edits. Returns what was set aside."""
        files = self._files()
        displaced = []
        for number, commit in self._book.committed():
            path = files.pop(commit.scene, None)
            if path and path != self.path(number):
                path = path.replace(self.path(number))
            if path is None or self._edited(commit.scene, path) is None:
                displaced.append(self._write(number))
        for scene_id, path in files.items():
            if self._written.get(scene_id) or scene_id in self._book.commits:
                displaced.append(self.set_aside(path))
                path.unlink()
                self._note(scene_id, "")
        return list(filter(None, displaced))

    def put(self, number: int) -> Path | None:
        """Copy out one commit, unless over a hand edit. Returns where the old text went."""
        path = self.path(number)
        if path.exists() and self._edited(path.stem.partition("-")[2], path) is not None:
            return None
        return self._write(number)

    def set_aside(self, path: Path) -> Path:
        """Keep a copy of a file that is about to be replaced, under a name of its own."""
        content = path.read_bytes()
        mark = hashlib.sha256(content).hexdigest()[:6]
        name = f"{path.stem}-until-{time.strftime('%Y-%m-%d-%H%M%S')}-{mark}{path.suffix}"
        write_atomically(kept := self.folder.parent / "set-aside" / name, content)
        return kept

    def _touched_since(self, moment: float) -> bool:
        """Whether a file has been saved lately and is not as we wrote it. Cheaper than `edits`."""
        self._looked_at = time.time()
        for entry in os.scandir(self.folder) if self.folder.is_dir() else ():
            if entry.name.endswith(".md") and (saved := entry.stat().st_mtime) >= moment:
                named = _NAME.fullmatch(entry.name)
                if named and self._saved.get(named[1]) != saved:
                    return True
        return False

    def _write(self, number: int) -> Path | None:
        commit = self._book.commit_at(number)
        assert commit is not None
        raw, path, displaced = self._book.text(commit).raw, self.path(number), None
        if not path.exists() or not same_prose(read_text(path), raw):
            displaced = self.set_aside(path) if path.exists() else None
            write_atomically(path, raw + "\n")
        self._note(commit.scene, _essence(raw))
        self._saved[commit.scene] = path.stat().st_mtime
        return displaced

    def _note(self, scene_id: str, mark: str) -> None:
        if self._written.get(scene_id, "") != mark:
            self._written[scene_id] = mark
            with self._manifest.open("a", encoding="ascii") as file:
                file.write(f"\n{scene_id} {mark}")

    def _edited(self, scene_id: str, path: Path) -> str | None:
        commit = self._book.commits.get(scene_id)
        ours = {self._written.get(scene_id), commit and _essence(self._book.text(commit).raw)}
        if _essence(read_text(path)) in ours:
            return None
        text = unwrapped(read_text(path))
        return None if _essence(text) in ours else text

    def _files(self) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for path in sorted(self.folder.glob("*.md")):
            if named := _NAME.fullmatch(path.name):
                if other := files.get(named[1]):
                    raise InputError(f"{other} and {path} are the same scene; move one away.")
                files[named[1]] = path
        return files
