"""Reverse the last thing that was done to a run."""

from __future__ import annotations

from itertools import groupby
from pathlib import Path

from redthread.manuscript.decoding import read_text
from redthread.plugin_sets import PLUGINS
from redthread.run import revisions
from redthread.run.folder import Run
from redthread_core import InputError
from redthread_core.journal import UNDO, Entry


def acts(run: Run) -> list[list[Entry]]:
    """The entries of each command that still stands, oldest first."""
    entries = (e for e in run.journal.live() if e.act and e.type not in (UNDO, PLUGINS))
    return [list(group) for _, group in groupby(entries, key=lambda entry: entry.act)]


def undo_last(run: Run) -> tuple[str, list[Path]]:
    """Returns the command that was undone, and where the text that it displaced is kept."""
    if not (done := acts(run)):
        raise InputError(f"there is nothing to undo in {run.path}.")
    left = {name: text for entry in done[-1] for name, text in entry.data.get("after", {}).items()}
    changed_since = [
        run.copy.set_aside(run.path / name)
        for name, text in left.items()
        if read_text(run.path / name) != run.journal.fetch(text)
    ]
    revisions.undo(run, done[-1])
    return done[-1][0].command, [*changed_since, *run.copy.refresh()]
