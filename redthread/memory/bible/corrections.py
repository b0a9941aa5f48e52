"""The author's word on a book's names, kept in a file beside the manuscript."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from attrs import evolve, field, frozen

from redthread.config import toml_files
from redthread.config.toml_files import Place
from redthread.manuscript.projects.finding import file_beside
from redthread_core import NARRATOR, Story


@frozen
class Listed:
    name: str
    aliases: tuple[str, ...] = ()
    pronoun: Literal["she", "he", "they", ""] = ""
    narrator: bool | None = None
    #: The facts that are right, such as `eyes = "green"`.
    right: Mapping[str, str | int] = field(factory=dict, hash=False)


@frozen
class Corrections:
    not_names: tuple[str, ...] = ()
    person: tuple[Listed, ...] = ()
    place: tuple[Listed, ...] = ()
    thing: tuple[Listed, ...] = ()


NO_CORRECTIONS = Corrections()


def bible_path(manuscript: Path) -> Path:
    return file_beside(manuscript, "bible.toml")


def read_corrections(*manuscript: Path) -> Corrections:
    """Of a manuscript in several files, from the first that has any."""
    path = next(filter(Path.is_file, map(bible_path, manuscript)), None)
    if path is None:
        return NO_CORRECTIONS
    corrections = toml_files.load(path, Corrections)
    if mistakes := list(_mistakes(corrections)):
        raise toml_files.mistakes(path, mistakes)
    return corrections


def corrections_of_run(folder: Path, story: Story) -> Corrections:
    """A run's people are the cast in its story file."""
    people = (Listed(c.name, c.aliases, c.pronoun, c.role == NARRATOR or None, c.traits) for c in story.cast)
    return evolve(read_corrections(folder), person=tuple(people))


def _mistakes(corrections: Corrections) -> Iterator[tuple[Place, str]]:
    owners: dict[str, Listed] = {}
    for sort in ("person", "place", "thing"):
        entry: Listed
        for index, entry in enumerate(getattr(corrections, sort)):
            for name in (entry.name, *entry.aliases):
                if not any(map(str.isalpha, name)):
                    yield (sort, index), "a name or an alias is empty."
                elif (owner := owners.setdefault(name, entry)) is not entry:
                    remedy = "Keep it in one entry, and delete an entry that you have merged."
                    yield (sort, index), f"{name!r} is also a name of {owner.name}. {remedy}"
