"""The author's word on a book's names, kept in a file beside the manuscript."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from attrs import evolve, field, frozen

from redthread.config import toml_files
from redthread.config.toml_files import Place
from redthread.decoding import read_text
from redthread.manuscript.drafts import SavedDraft
from redthread.manuscript.projects.finding import file_beside
from redthread.memory.bible.sorting import Sort
from redthread.monitor import Monitor
from redthread.resources import data, listed
from redthread_core import NARRATOR, InputError, Story
from redthread_core.records import to_data
from redthread_core.storage import write_atomically


@frozen
class Listed:
    name: str
    aliases: tuple[str, ...] = ()
    pronoun: Literal["she", "he", "they", ""] = ""
    narrator: bool | None = None
    #: The facts that are right, such as `eyes = "green"`.
    right: Mapping[str, Any] = field(factory=dict, hash=False)


@frozen
class Corrections:
    not_names: tuple[str, ...] = ()
    person: tuple[Listed, ...] = ()
    place: tuple[Listed, ...] = ()
    thing: tuple[Listed, ...] = ()

    @property
    def names(self) -> set[str]:
        entries = (*self.person, *self.place, *self.thing)
        return {*self.not_names, *(name for one in entries for name in (one.name, *one.aliases))}


NO_CORRECTIONS = Corrections()
BIBLE = "bible.toml"


def corrections_file(*manuscript: Path) -> Path:
    """Of a manuscript in several files, the first that has one, or else the first's."""
    paths = [file_beside(path, BIBLE) for path in manuscript]
    return next(filter(Path.is_file, paths), paths[0])


def read_corrections(draft: SavedDraft, monitor: Monitor) -> Corrections:
    if inherited := draft.inherited(BIBLE):
        monitor.notice(f"The bible is that of an earlier draft, in {inherited}.")
    return _if_present(inherited or corrections_file(*draft.paths))


def _if_present(path: Path) -> Corrections:
    return _loaded(path) if path.is_file() else NO_CORRECTIONS


def _loaded(path: Path) -> Corrections:
    corrections = toml_files.load(path, Corrections)
    if mistakes := list(_mistakes(corrections)):
        raise toml_files.mistakes(path, mistakes)
    return corrections


def trait_of(key: str) -> str:
    """The predicate that an author means by "Eye colour" or "dog, name"."""
    key = " ".join(key.lower().replace("’", "'").replace(", ", "'s ").split())
    same: dict[str, str] = data("traits")["same"]
    return same.get(key, key.replace("color", "colour"))


def uncompared(corrections: Corrections) -> Iterator[str]:
    """A note for each fact that code cannot hold the book to."""
    compared, of_things = data("traits")["compared"], data("traits")["of_things"]
    for entry in (*corrections.person, *corrections.place, *corrections.thing):
        for key, value in entry.right.items():
            trait = trait_of(key)
            if trait in ("age", "born") and not str(value).isdecimal():
                yield f"{entry.name}: write {trait} in figures, or only a model can check it."
            elif trait not in compared and trait.partition("'s ")[2] not in of_things:
                known = f"{', '.join(compared)}, and a thing's {listed(of_things)}"
                yield f"{entry.name}: only a model checks {key!r}. Code checks {known}."


def corrections_of_run(folder: Path, story: Story) -> Corrections:
    """A run's people are the cast in its story file."""
    people = (
        Listed(c.name, c.aliases, c.pronoun, c.role == NARRATOR or None, c.traits)
        for c in story.cast
    )
    corrections, cast = _if_present(corrections_file(folder)), {c.name for c in story.cast}
    if clash := [*(one.name for one in corrections.person), *cast.intersection(corrections.names)]:
        raise InputError(
            f"{corrections_file(folder)} names {clash[0]}, but a run's people are the cast in "
            f"{folder / 'story.toml'}. Correct them there."
        )
    return evolve(corrections, person=tuple(people))


def add_to_file(
    path: Path,
    title: str,
    entries: Mapping[Sort, Sequence[Listed]],
    of_run: bool,
    not_names: Sequence[str] = (),
) -> None:
    """Only what it lacks is added. The author's entries, comments and layout stay as they are."""
    import tomlkit

    header = data("bible")["header"].format(title=" ".join(title.split()))
    source = f"{header}{data('bible')['header_of_run'] * of_run}\n\n"
    source += tomlkit.dumps({"not_names": list(not_names)})
    known: set[str] = set()
    if path.is_file():
        source, known = read_text(path), _loaded(path).names
    for sort, found in entries.items():
        new = [to_data(one) for one in found if known.isdisjoint((one.name, *one.aliases))]
        source += "".join(f"\n{tomlkit.dumps({sort: [table]})}" for table in new)
    try:
        tomllib.loads(source)
    except tomllib.TOMLDecodeError:
        raise InputError(
            f"{path}: nothing can be added until each entry has a heading of its own, "
            "such as [[person]]."
        ) from None
    write_atomically(path, source)


def _mistakes(corrections: Corrections) -> Iterator[tuple[Place, str]]:
    owners: dict[str, Listed] = {}
    for sort in ("person", "place", "thing"):
        entry: Listed
        for index, entry in enumerate(getattr(corrections, sort)):
            if not all(isinstance(value, str | int) for value in entry.right.values()):
                yield (
                    (sort, index, "right"),
                    'each fact is a word or a number, as in eyes = "green".',
                )
            for name in (entry.name, *entry.aliases):
                if not any(map(str.isalpha, name)):
                    yield (sort, index), "a name or an alias is empty."
                elif name in corrections.not_names:
                    yield (
                        (sort, index),
                        f"{name!r} is in `not_names` too. Delete it from one of them.",
                    )
                elif (owner := owners.setdefault(name, entry)) is not entry:
                    remedy = "Keep it in one entry, and delete an entry that you have merged."
                    yield (sort, index), f"{name!r} is also a name of {owner.name}. {remedy}"
