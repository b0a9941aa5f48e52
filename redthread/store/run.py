"""The run directory."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from redthread import resources
from redthread.decoding import read_text
from redthread.store import acts, outputs, plan_files, revisions
from redthread.store.holds import Hold, Holds
from redthread.store.settings import (
    FORMAT,
    Settings,
    read_settings,
    update_settings,
    write_settings,
)
from redthread.store.working_copy import WorkingCopy
from redthread_core import InputError, Plan
from redthread_core.book import Book
from redthread_core.errors import StorageError
from redthread_core.journal import Journal
from redthread_core.storage import cannot_write, write_atomically

SETTINGS = "settings.toml"
#: What Windows, macOS and sync services put in an empty folder.
_SYSTEM_FILES = ("desktop.ini", "thumbs.db", "icon\r")


class Run:
    """Opening a run changes nothing on disk. Whoever writes must hold `locked()`."""

    def __init__(self, path: Path) -> None:
        if not (path / SETTINGS).is_file():
            what = f"has no {SETTINGS}" if path.exists() else "does not exist"
            raise InputError(
                f"{path} is not a run: it {what}. `plan` or `example` makes one, and so does "
                "`import` from a manuscript."
            )
        self.path = path
        self.settings = read_settings(path / SETTINGS)
        self.holds = Holds(path / "held")

    @classmethod
    def create(cls, path: Path, settings: Settings) -> Run:
        require_vacant(path)
        write_settings(path / SETTINGS, settings)
        return cls(path)

    @property
    def planned(self) -> bool:
        return (self.path / plan_files.PLAN).exists()

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.path / "journal")

    @cached_property
    def book(self) -> Book:
        if not self.planned:
            raise InputError(
                f"{self.path} has no {plan_files.PLAN}. If planning was interrupted, "
                "run the same `plan` or `book` command again."
            )
        return Book(plan_files.read_plan(self.path), self.journal)

    @cached_property
    def copy(self) -> WorkingCopy:
        return WorkingCopy(self.path / "scenes", self.book)

    def hold(self) -> tuple[int, Hold] | None:
        """The scene at which writing is held, if it is."""
        number = self.book.gap()
        hold = self.holds.get(self.book.plan.scenes[number - 1].id) if number else None
        return (number, hold) if number and hold else None

    def scene_number(self, number: int) -> int:
        count = len(self.book.plan.scenes)
        if not 1 <= number <= count:
            raise InputError(f"there is no scene {number}; the plan has scenes 1 to {count}.")
        return number

    def lay_down(self, plan: Plan) -> None:
        """Write a new run's plan. plan.toml comes last, and marks planning as finished."""
        path, story = self.path / plan_files.STORY, plan_files.story_toml(plan.story)
        if path.exists() and read_text(path) != story:
            self.set_aside(path)
        write_atomically(path, story)
        write_atomically(self.path / plan_files.PLAN, plan_files.plan_toml(plan.scenes))

    def set_aside(self, path: Path) -> Path:
        return outputs.set_aside(path, self.path / outputs.SET_ASIDE)

    def require_outside(self, target: Path) -> None:
        own = (self.path / name for name in ("scenes", "held", "journal"))
        if any(target.resolve().is_relative_to(folder.resolve()) for folder in own):
            raise InputError(f"{target} is among the run's own files. Choose another --out.")

    def require_whole(self) -> None:
        if entries := acts.unfinished(self.journal):
            raise StorageError(
                f"`{entries[0].command}` has not finished in {self.path}, so the book is half "
                f"changed. Run that command again, or `redthread sync {self.path}` to take it back."
            )

    def configure(self, **changes: Any) -> None:
        changed = {k: v for k, v in changes.items() if getattr(self.settings, k) != v}
        if self.settings.changed(**changed) != self.settings:
            update_settings(self.path / SETTINGS, changed)
            self.settings = read_settings(self.path / SETTINGS)

    @contextmanager
    def changing(self, command: str) -> Iterator[Run]:
        """For one of the author's commands, which `undo` can then reverse as a whole."""
        with self.locked():
            self.copy.require_synced()
            with self.journal.acting(command):
                yield self

    @contextmanager
    def locked(self) -> Iterator[Run]:
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / ".lock", timeout=0)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"another redthread is writing to {self.path}. Wait for it, or stop it."
            ) from None
        except OSError as error:
            raise cannot_write(self.path / ".lock", error) from error
        try:
            self.recover()
            yield self
        finally:
            lock.release()

    def recover(self) -> None:
        """Read the records afresh, and finish or roll back whatever was interrupted."""
        for stale in ("journal", "book", "copy"):
            vars(self).pop(stale, None)
        revisions.settle(self)
        acts.roll_back(self)


def is_run(path: Path) -> bool:
    return (path / SETTINGS).is_file()


def require_vacant(path: Path) -> None:
    if is_run(path):
        raise InputError(f"{path} already holds a run. Choose another folder.")
    if path.is_file() or (path.is_dir() and any(map(_is_content, path.iterdir()))):
        raise InputError(f"{path} already holds something else. Choose a new or empty folder.")


def _is_content(path: Path) -> bool:
    return path.name[0] != "." and path.name.lower() not in _SYSTEM_FILES


def create_example(path: Path) -> None:
    Run.create(path, Settings(FORMAT))
    for name in (plan_files.STORY, plan_files.PLAN):
        write_atomically(path / name, (resources.FOLDER / "data" / "example" / name).read_bytes())
