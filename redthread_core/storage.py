"""Writes that happen whole or not at all."""

import contextlib
import os
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

from redthread_core.errors import StorageError

_deferred = ContextVar("deferred", default=False)


@contextlib.contextmanager
def synced_once() -> Iterator[None]:
    """For files that can be made again. They survive a kill, but a power cut only after the end."""
    token = _deferred.set(hasattr(os, "sync"))
    try:
        yield
    finally:
        if _deferred.get():
            os.sync()
        _deferred.reset(token)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace `path`, so that a crash at any moment leaves the old content or the new."""
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            if not _deferred.get():
                file.flush()
                os.fsync(file.fileno())
        os.replace(partial, path)
        _sync_folder(path.parent)
    except OSError as error:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise cannot_write(path, error) from error


def cannot_write(path: Path, error: OSError) -> StorageError:
    return StorageError(
        f"cannot write {path}: {error.strerror or error}. Nothing was damaged; "
        "free some space or mend the permissions, then run the command again."
    )


def _sync_folder(folder: Path) -> None:
    if os.name == "nt" or _deferred.get():  # Windows cannot open a folder
        return
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
