"""Held scenes: the best draft and the reasons. None of this reaches the ledger."""

from __future__ import annotations

import json
from pathlib import Path

from attrs import frozen

from redthread.decoding import read_text
from redthread.store.outputs import SET_ASIDE, set_aside
from redthread.store.working_copy import same_prose
from redthread_core.attempt import Candidate
from redthread_core.errors import StorageError
from redthread_core.records import from_data, to_data
from redthread_core.storage import write_atomically


@frozen
class Hold:
    scene: str
    #: The best draft, with every repair that was tried on any draft.
    best: Candidate
    #: How many times the scene has been held. Each new try draws new seeds.
    rounds: int = 1


class Holds:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def draft_path(self, hold: Hold) -> Path:
        return self.folder / f"{hold.scene}-{hold.rounds}.md"

    def get(self, scene_id: str) -> Hold | None:
        path = self.folder / f"{scene_id}.json"
        if not path.exists():
            return None
        try:
            return from_data(json.loads(path.read_bytes()), Hold)
        except Exception as error:  # JSON and cattrs errors alike
            raise StorageError(
                f"{path} is torn. Delete it; no committed scene is in it."
            ) from error

    def next_round(self, scene_id: str) -> int:
        earlier = self.get(scene_id)
        return earlier.rounds + 1 if earlier else 1

    def keep(self, hold: Hold) -> None:
        path, text = self.draft_path(hold), hold.best.draft.text
        # The author may have edited the file, and then it is where this draft came from.
        if not (path.exists() and same_prose(read_text(path), text)):
            if path.exists():
                set_aside(path, self.folder.parent / SET_ASIDE)
            write_atomically(path, text + "\n")
        write_atomically(self.folder / f"{hold.scene}.json", json.dumps(to_data(hold), indent=1))
