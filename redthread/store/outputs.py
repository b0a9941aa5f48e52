"""Write a file without destroying one that somebody else wrote."""

from __future__ import annotations

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from redthread.config.user import cache_folder
from redthread_core.errors import StorageError
from redthread_core.storage import write_atomically

SET_ASIDE = "set-aside"


def set_aside(path: Path, folder: Path) -> Path:
    """Copy a file that is about to be replaced into `folder`, under a name of its own."""
    content = path.read_bytes()
    name = f"{path.stem}-until-{time.strftime('%Y-%m-%d-%H%M%S')}-{_mark(content)[:6]}{path.suffix}"
    write_atomically(folder / name, content)
    return folder / name


def write_output(target: Path, content: str | bytes, run_folder: Path | None = None) -> Path | None:
    """Returns where the file that was there is kept, unless it was an untouched output of ours.

    It is kept in the run's set-aside folder or, with no run, beside `target`.
    """
    record = run_folder / ".exported" if run_folder else cache_folder() / "outputs"
    ours = record.read_text("ascii", "replace").split() if record.is_file() else []
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    ours.append(_mark(data))
    kept = None
    if target.is_file():
        there = target.read_bytes()
        # git's autocrlf may have converted the line ends of our own file.
        if {_mark(there), _mark(there.replace(b"\r\n", b"\n"))}.isdisjoint(ours):
            kept = set_aside(target, run_folder / SET_ASIDE if run_folder else target.parent)
    write_atomically(target, data)
    with suppress(StorageError):  # without the record, the next output only keeps a needless copy
        write_atomically(record, "\n".join(dict.fromkeys(ours)))
    return kept


def _mark(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
