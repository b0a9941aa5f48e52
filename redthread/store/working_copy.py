"""scenes/*.md: a copy of the committed prose that the author may edit."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from redthread.decoding import read_bytes, read_text
from redthread.manuscript.plain import unwrapped
from redthread.store import outputs
from redthread.store.scene_notes import with_notes
from redthread_core import InputError, Text
from redthread_core.book import COMMIT, Book
from redthread_core.errors import StorageError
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


@frozen
class Unsynced:
    """The scene files that say something which the journal does not."""

    #: Changed by the author.
    edited: tuple[HandEdit, ...] = ()
    #: Copied out from journal entries that have since gone missing.
    unrecorded: tuple[Path, ...] = ()
    #: Committed scenes that plan.toml no longer lists, though no command has cut them.
    unplanned: tuple[Path, ...] = ()


def _prose_hash(raw: str) -> str:
    """A hash that ignores line ends and spacing, which editors change."""
    lines = (" ".join(line.split()) for line in raw.split("\n"))
    return content_hash("\n".join(filter(None, lines)))[:16]


def _text_hash(text: Text) -> str:
    return _prose_hash(text.raw)


def same_prose(saved: str, raw: str) -> bool:
    """Whether a file, however an editor has wrapped it, still says `raw`."""
    return _prose_hash(raw) in (_prose_hash(saved), _prose_hash(unwrapped(saved)))


def lost_entries(files: Sequence[Path], run_folder: Path) -> str:
    return (
        f"the journal has no record of the text in {', '.join(map(str, files))}, so its last "
        "entries may be lost. If the folder is still being synced, wait; or restore journal/ from "
        f"a backup. If they are gone for good, `redthread sync {run_folder} --recover` commits the "
        "files as they stand."
    )


def unplanned_scene(file: Path) -> str:
    return (
        f"{file} is a written scene that plan.toml does not list, so the book lacks it. It comes "
        "back when plan.toml lists it again."
    )


class WorkingCopy:
    def __init__(self, folder: Path, book: Book) -> None:
        self.folder = folder
        self._book = book
        self._looked_at = 0.0
        self._saved: dict[str, float] = {}
        # A hash of what we last wrote to each file, to tell a stale copy from the author's edit.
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

    def unrecorded(self) -> dict[str, Path]:
        """By scene id, the files that we wrote from a commit which the journal no longer has."""
        return {
            scene_id: path
            for scene_id, path in self._files().items()
            if self._commit_is_lost(scene_id, path)
        }

    def unsynced(self) -> Unsynced:
        lost = tuple(self.unrecorded().values())
        edited = tuple(edit for edit in self.edits() if edit.path not in lost)
        dropped = self._book.commits.keys() - self._book.plan.numbers.keys()
        unplanned = tuple(path for name, path in self._files().items() if name in dropped)
        return Unsynced(edited, lost, unplanned)

    def strays(self) -> list[Path]:
        """Files that the author has put in the folder, and that are no scene of the book."""
        ours = {path for scene_id, path in self._files().items() if self._written.get(scene_id)}
        ours |= {self.path(number) for number, _ in self._book.committed()}
        return sorted(path for path in self.folder.glob("[!.~]*.md") if path not in ours)

    def require_recorded(self) -> None:
        if lost := self.unrecorded():
            raise StorageError(lost_entries(list(lost.values()), self.folder.parent))

    def require_synced(self) -> None:
        """Refuse to go on while the files say something that the journal does not."""
        if self._looked_at and not self._touched_since(self._looked_at - CLOCK_GRAIN):
            return
        self.require_recorded()
        if edits := self.edits():
            self._looked_at = 0
            raise InputError(
                f"{', '.join(str(edit.path) for edit in edits)} has been edited. Run `redthread "
                f"sync {self.folder.parent}` to take your changes in, then this command again."
            )

    def refresh(self) -> list[Path]:
        """Make the folder match the journal, but for hand edits. Returns what was set aside."""
        self.require_recorded()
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
                displaced.append(self._set_aside(path))
                path.unlink()
                self.disown(scene_id)
        return list(filter(None, displaced))

    def put(self, number: int) -> Path | None:
        """Copy out one commit, unless over a hand edit. Returns where the old text went."""
        return None if self.is_edited(number) else self._write(number)

    def make_way(self, number: int) -> Path | None:
        """Before a new text is committed, move aside whatever the author has saved in its place.

        Left there, it would pass for the author's edit of the new text.
        """
        if not self.is_edited(number):
            return None
        kept = self._set_aside(self.path(number))
        self.path(number).unlink()
        return kept

    def disown(self, scene_id: str) -> None:
        """Forget that we wrote a scene's file, so that whatever it says is the author's."""
        self._note(scene_id, "")

    def _set_aside(self, path: Path) -> Path:
        return outputs.set_aside(path, self.folder.parent / outputs.SET_ASIDE)

    def is_edited(self, number: int) -> bool:
        path, scene_id = self.path(number), self._book.plan.scenes[number - 1].id
        return path.is_file() and self._edited(scene_id, path) is not None

    def _commit_is_lost(self, scene_id: str, path: Path) -> bool:
        book, written = self._book, self._written.get(scene_id)
        if not written:
            # With no record of our own, only a text that the journal stored shows a lost commit.
            unknown = scene_id in book.plan.numbers and not book.versions[scene_id]
            return unknown and book.journal.has_stored(read_text(path).strip())
        if scene_id in book.commits and written == self._committed_hash(scene_id):
            return False
        commits = (entry.data[COMMIT] for entry in book.journal.entries if entry.type == COMMIT)
        names = (
            commit["verdict"]["text_hash"] for commit in commits if commit["scene"] == scene_id
        )
        saved = read_text(path)
        versions = map(book.journal.fetch, names)
        return not any(_prose_hash(raw) == written or same_prose(saved, raw) for raw in versions)

    def _committed_hash(self, scene_id: str) -> str:
        return self._book.text(self._book.commits[scene_id]).derive(_text_hash)

    def _touched_since(self, moment: float) -> bool:
        """Whether a file has been saved lately and is not as we wrote it. Cheaper than `edits`."""
        self._looked_at = time.time()
        for entry in os.scandir(self.folder) if self.folder.is_dir() else ():
            try:
                saved = entry.stat().st_mtime
            except OSError:  # an editor's dangling lock link, or its file that has just gone
                continue
            named = _NAME.fullmatch(entry.name) if saved >= moment else None
            if named and self._saved.get(named[1]) != saved:
                return True
        return False

    def _write(self, number: int) -> Path | None:
        commit = self._book.commit_at(number)
        assert commit is not None
        raw, path, displaced = self._book.text(commit).raw, self.path(number), None
        if not path.exists():
            write_atomically(path, raw + "\n")
        elif not same_prose(saved := read_text(path), raw):
            displaced = self._set_aside(path)
            write_atomically(path, with_notes(saved, raw))
        self._note(commit.scene, _prose_hash(raw))
        self._saved[commit.scene] = path.stat().st_mtime
        return displaced

    def _note(self, scene_id: str, mark: str) -> None:
        if self._written.get(scene_id, "") != mark:
            self._written[scene_id] = mark
            with self._manifest.open("a", encoding="ascii") as file:
                file.write(f"\n{scene_id} {mark}")

    def _edited(self, scene_id: str, path: Path) -> str | None:
        commit = self._book.commits.get(scene_id)
        as_written = commit and f"{self._book.text(commit).raw}\n".encode(errors="replace")
        if read_bytes(path) == as_written:
            return None  # seen without decoding it
        committed = self._committed_hash(scene_id) if commit else None
        ours = {self._written.get(scene_id), committed}
        if _prose_hash(saved := read_text(path)) in ours:
            return None
        text = unwrapped(saved)
        return None if _prose_hash(text) in ours else text

    def _files(self) -> dict[str, Path]:
        files: dict[str, Path] = {}
        for path in sorted(self.folder.glob("*.md")):
            if (named := _NAME.fullmatch(path.name)) and path.is_file():
                if other := files.get(named[1]):
                    raise InputError(f"{other} and {path} are the same scene; move one away.")
                files[named[1]] = path
        return files
