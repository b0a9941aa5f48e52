"""Export a run, without destroying a file that somebody else wrote."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path

from redthread.manuscript.export import export
from redthread.run.folder import Run
from redthread_core import InputError
from redthread_core.errors import StorageError
from redthread_core.storage import write_atomically


def export_run(run: Run, target: Path) -> Path | None:
    """Returns where the file that was there is kept, unless it was an untouched export."""
    if any(
        target.resolve().is_relative_to((run.path / own).resolve())
        for own in ("scenes", "held", "journal")
    ):
        raise InputError(f"{target} is among the run's own files. Choose another --out.")
    record = run.path / ".exported"
    known = record.read_text("ascii", "replace").split() if record.exists() else []
    kept = run.copy.set_aside(target) if target.is_file() and _mark(target) not in known else None
    export(run.book, target)
    with suppress(StorageError):  # a run that cannot be written to can still be exported
        write_atomically(record, "\n".join(dict.fromkeys((*known, _mark(target)))))
    return kept


def _mark(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()[:16]
