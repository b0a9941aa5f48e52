"""Tell a writing program's project from an ordinary file or folder."""

from __future__ import annotations

import re
from importlib import import_module
from pathlib import Path

from attrs import frozen

from redthread.manuscript.blocks import Document
from redthread.manuscript.files import FileReader
from redthread.manuscript.folders import files_under
from redthread_core import InputError

_LONGFORM = re.compile(rb"\W*---\s(?:(?!\n---).)*?^longform:(?!\s*format: *.?single)", re.S | re.M)
#: A Longform index has its entry within this many bytes.
HEAD = 8000


@frozen
class WritingProject:
    #: The module that reads it.
    program: str
    #: The file that lists its documents.
    index: Path

    @property
    def root(self) -> Path:
        return self.index if self.index.suffix.lower() == ".msk" else self.index.parent

    def read(self, reader: FileReader) -> tuple[str, list[Document]]:
        """Its title, and its draft."""
        title, documents = import_module(f"{__package__}.{self.program}").read(self.index, reader)
        return title, documents


def project_at(path: Path) -> WritingProject | None:
    """The project that `path` is the index of, or the one project that it holds."""
    files = files_under(path) if path.is_dir() else [path] * path.is_file()
    found = list(dict.fromkeys(filter(None, map(_indexed_by, files))))
    if found[1:]:
        indexes = ", ".join(str(project.index) for project in found[:5])
        raise InputError(f"{path} holds more than one project. Name the one to read: {indexes}.")
    return found[0] if found else None


def home_of(path: Path) -> Path:
    """The folder of the project that `path` is the index of; else `path` itself."""
    project = None if path.is_dir() else project_at(path)
    return project.root if project else path


def file_beside(manuscript: Path, name: str) -> Path:
    """Where we keep a file: in a folder of chapters, but beside a file or a project."""
    project = project_at(manuscript)
    if project is None and manuscript.is_dir():
        return manuscript / name
    home = project.root if project else manuscript
    home = home if home.name not in ("", "..") else home.resolve()
    return home.with_name(f"{home.name}.{name}")


def _indexed_by(file: Path) -> WritingProject | None:
    suffix = file.suffix.lower()
    if suffix in (".scrivx", ".nwx"):
        return WritingProject("scrivener" if suffix == ".scrivx" else "novelwriter", file)
    if file.name == "MANUSKRIPT" or suffix == ".msk":
        # Unless the project is zipped, its .msk only stands beside its folder.
        unzipped = file.with_suffix("") / "MANUSKRIPT"
        beside = suffix == ".msk" and not _head(file).startswith(b"PK") and unzipped.is_file()
        return WritingProject("manuskript", unzipped if beside else file)
    return (
        WritingProject("longform", file)
        if suffix == ".md" and _LONGFORM.match(_head(file))
        else None
    )


def _head(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(HEAD)
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}.") from None
