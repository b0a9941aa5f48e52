"""The journal's entries by the command that wrote them, and commands that must not half happen."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING

from redthread.store import revisions
from redthread.store.plugin_sets import PLUGINS
from redthread_core.journal import UNDO, Entry, Journal

if TYPE_CHECKING:
    from redthread.store.run import Run

BEGIN, END = "begin", "end"


def acts(journal: Journal) -> list[list[Entry]]:
    """The entries of each command that still stands, oldest first."""
    entries = (e for e in journal.live() if e.act and e.type not in (UNDO, PLUGINS))
    return [list(group) for _, group in groupby(entries, key=lambda entry: entry.act)]


def unfinished(journal: Journal) -> list[Entry]:
    """The entries of the last command, if it was all-or-nothing and did not reach its end."""
    last = next(reversed(acts(journal)), [])
    return last if last and last[0].type == BEGIN and last[-1].type != END else []


def roll_back(run: Run) -> None:
    # Scene files that are ahead of the journal show that the command did end, elsewhere.
    if (entries := unfinished(run.journal)) and not run.copy.unrecorded():
        revisions.undo(run, entries)


@contextmanager
def all_or_nothing(run: Run) -> Iterator[None]:
    """Within `run.changing`. After a kill, it is the next writer who rolls the entries back."""
    try:
        run.journal.append(BEGIN, {})
        yield
        run.journal.append(END, {})
    except BaseException:
        run.recover()
        raise
