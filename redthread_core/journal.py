"""The append-only record of a run. Writing one entry is the commit."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from attrs import asdict, astuple, evolve, field, frozen

from redthread_core.errors import StorageError
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

UNDO = "undo"
#: Any other name, such as a sync service's "000002 2.json", is no entry.
ENTRY_NAME = re.compile(r"[0-9]{6}\.json")


@frozen
class Entry:
    number: int
    type: str
    at: str
    #: The hash of the entry before, so that none can go missing or change unnoticed.
    previous: str
    data: Mapping[str, Any] = field(hash=False)
    #: The command that wrote it, and the number of that command's first entry. `undo` goes by it.
    command: str = ""
    act: int = 0
    hash: str = ""

    def sealed(self) -> Entry:
        body = json.dumps(astuple(evolve(self, hash=""), recurse=False), sort_keys=True)
        return evolve(self, hash=content_hash(body))


class Journal:
    """One file for each entry, beside a store of texts named by their hash."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.entries: list[Entry] = []
        self._act = ("", 0)
        self._lists: dict[str, Any] = {}
        for path in sorted(folder.glob("*.json")):
            if ENTRY_NAME.fullmatch(path.name):
                self.entries.append(self._read(path))

    @property
    def head(self) -> str:
        return self.entries[-1].hash if self.entries else ""

    def live(self, *types: str) -> list[Entry]:
        """The entries that have not been undone, of the given types or of all."""
        undone = {n for entry in self.entries if entry.type == UNDO for n in entry.data["entries"]}
        return [
            entry
            for entry in self.entries
            if entry.number not in undone and (not types or entry.type in types)
        ]

    @contextmanager
    def acting(self, command: str) -> Iterator[None]:
        """Mark the entries written meanwhile as one act."""
        outer, self._act = self._act, (command, len(self.entries) + 1)
        try:
            yield
        finally:
            self._act = outer

    def append(self, entry_type: str, data: Mapping[str, Any]) -> Entry:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        plain = json.loads(json.dumps(data), object_hook=self._shared)
        entry = Entry(len(self.entries) + 1, entry_type, now, self.head, plain, *self._act).sealed()
        path = self.folder / f"{entry.number:06}.json"
        if path.exists():
            raise StorageError(f"{path} was written by another process; run the command again.")
        write_atomically(path, json.dumps(asdict(entry, recurse=False)) + "\n")
        self.entries.append(entry)
        return entry

    def store(self, text: str) -> str:
        """Keep a text for ever, and return the hash by which to fetch it."""
        name = content_hash(text)
        if not self._text_path(name).exists():
            write_atomically(self._text_path(name), text)
        return name

    def has_stored(self, text: str) -> bool:
        return self._text_path(content_hash(text)).exists()

    def fetch(self, name: str) -> str:
        path = self._text_path(name)
        try:
            text = path.read_bytes().decode("utf-8", "replace")
        except OSError as error:
            raise StorageError(f"{path} cannot be read; restore it from a backup.") from error
        # git's autocrlf converts line ends on checkout.
        for stored in (text, text.replace("\r\n", "\n")):
            if content_hash(stored) == name:
                return stored
        raise StorageError(f"{path} does not match its hash; restore it from a backup.")

    def _shared(self, table: dict[str, Any]) -> Any:
        """Commits have the same keys, and mostly the same list of checks, so keep one copy."""
        if checks := table.get("checks"):
            table["checks"] = self._lists.setdefault(repr(checks), checks)
        return table if "status" in table else {sys.intern(key): table[key] for key in table}

    def _text_path(self, name: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{64}", name):
            raise StorageError(
                f"the journal in {self.folder} names a text by {name!r}, not a hash."
            )
        return self.folder / "texts" / f"{name}.txt"

    def _read(self, path: Path) -> Entry:
        remedy = "Restore it from a backup, or move it and every later entry out of the folder."
        try:
            entry = Entry(**json.loads(path.read_bytes(), object_hook=self._shared))
        except (OSError, ValueError, TypeError) as error:
            raise StorageError(f"{path} is torn or unreadable ({error}). {remedy}") from error
        if entry.hash != entry.sealed().hash:
            raise StorageError(f"{path} was altered after it was written. {remedy}")
        if entry.number != len(self.entries) + 1 or entry.previous != self.head:
            raise StorageError(f"the entry before {path} is missing or was replaced. {remedy}")
        return entry
