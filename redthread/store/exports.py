"""Export a run as a book."""

from __future__ import annotations

from pathlib import Path

from attrs import frozen

from redthread.manuscript.export import exported
from redthread.store.outputs import write_output
from redthread.store.run import Run
from redthread.store.working_copy import Unsynced


@frozen
class Export:
    path: Path
    #: Where the file that was there is kept, unless it was an untouched export.
    kept: Path | None
    #: The scene files whose text the export lacks.
    unsynced: Unsynced


def export_run(run: Run, target: Path) -> Export:
    run.require_outside(target)
    run.require_whole()
    unsynced = run.copy.unsynced()
    return Export(target, write_output(target, exported(run.book, target), run.path), unsynced)
