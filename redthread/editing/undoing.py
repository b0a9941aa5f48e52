"""Reverse the last thing that was done to a run."""

from __future__ import annotations

from pathlib import Path

from attrs import frozen

from redthread.store import revisions
from redthread.store.acts import acts, unfinished
from redthread.store.run import Run
from redthread_core import InputError


@frozen
class Act:
    at: str
    command: str


@frozen
class Undone:
    command: str
    #: Where the text that it displaced is kept.
    kept: tuple[Path, ...] = ()


def undoable(run: Run) -> tuple[Act, ...]:
    """Newest first."""
    return tuple(Act(act[0].at, act[0].command) for act in reversed(acts(run.journal)))


def undo_last(run: Run) -> Undone:
    interrupted = unfinished(run.journal)
    with run.changing("undo"):
        if interrupted:  # taking the lock has rolled it back
            return Undone(interrupted[0].command)
        if not (done := acts(run.journal)):
            raise InputError(f"there is nothing to undo in {run.path}.")
        kept = revisions.undo(run, done[-1])
        return Undone(done[-1][0].command, (*kept, *run.copy.refresh()))
