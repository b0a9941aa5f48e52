"""Tell a manuscript's new scenes from those that a run already has, changed or not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import count

from redthread.manuscript.inline import runs_of
from redthread.manuscript.structure.sections import Section
from redthread.store.run import Run
from redthread_core import InputError, Text
from redthread_core.book import COMMIT, Book

#: Two texts are versions of one scene if this share of the shorter's word triples is in both.
SAME_SCENE = 0.5
#: A text with fewer triples than this, such as a dateline, may well stand inside another scene.
FEWEST_TRIPLES = 8


def new_sections(run: Run, sections: Sequence[Section]) -> list[Section]:
    """Importing only adds scenes, so a changed one is refused: it would be in the book twice."""
    versions, cut = _versions(run.book)
    as_read = cache(partial(_scenes_as_read, run.book))
    matched: dict[int, Section] = {}
    placed: list[tuple[Section, int | None]] = []
    for section in sections:
        same = versions.get(section.text.hash, [])
        if versions and not same:
            same = as_read().get(_as_read(section.text), [])
        number = next((n for n in same if n not in matched), None)
        placed.append((section, number))
        if number:
            matched[number] = section
    if matched:  # a scene that the author has cut from this very book stays cut
        placed = [pair for pair in placed if pair[1] or pair[0].text.hash not in cut]
    due = [section for section, number in placed if not number]
    if due and (changed := _changed_scene(run.book, matched, due)):
        number, section = changed
        raise InputError(
            f"{section.file} has a changed version of scene {number} of {run.path}, and importing "
            f"only adds scenes. Make the change in {run.copy.path(number)} and run `redthread "
            f"sync {run.path}`, or import to a new --out. Nothing was imported."
        )
    _require_in_order(run, placed)
    return due


def _scenes_as_read(book: Book) -> dict[object, list[int]]:
    scenes: dict[object, list[int]] = {}
    for number, commit in book.committed():
        scenes.setdefault(_as_read(book.text(commit)), []).append(number)
    return scenes


def _as_read(text: Text) -> object:
    """The same for two texts that differ only in how they mark italics, or in other markup."""
    runs = (run for paragraph in text.paragraphs for run in runs_of(paragraph.text))
    return tuple((tuple(words.split()), italic) for words, italic in runs if words.strip())


def _require_in_order(run: Run, placed: Sequence[tuple[Section, int | None]]) -> None:
    """New scenes go into the unwritten places, which must lie where the manuscript has them."""
    book = run.book
    unwritten = (number for number in count(1) if not book.commit_at(number))
    furthest = 0
    for section, number in placed:
        if number is None:
            furthest = next(unwritten)
        elif number < furthest:
            raise InputError(
                f"{section.file} has a new scene before scene {number} of {run.path}. Make its "
                f"place first, with `redthread scene insert {run.path} {number} SUMMARY`. Nothing "
                "was imported."
            )


def _versions(book: Book) -> tuple[dict[str, list[int]], set[str]]:
    """By a text's hash, the scenes that have had it; and the hashes of scenes since cut."""
    scenes: dict[str, list[int]] = {}
    cut = set()
    for commit in (entry.data[COMMIT] for entry in book.journal.live(COMMIT)):
        if number := book.plan.numbers.get(commit["scene"]):
            scenes.setdefault(commit["verdict"]["text_hash"], []).append(number)
        else:
            cut.add(commit["verdict"]["text_hash"])
    return scenes, cut


def _changed_scene(
    book: Book, matched: dict[int, Section], due: Sequence[Section]
) -> tuple[int, Section] | None:
    unmatched = {number: commit for number, commit in book.committed() if number not in matched}
    sizes, holders = {}, dict[tuple[str, ...], list[int]]()
    for number, commit in unmatched.items():
        sizes[number] = len(triples := _triples(book.text(commit)))
        for triple in triples:
            holders.setdefault(triple, []).append(number)
    for section in due:
        triples = _triples(section.text)
        shared = Counter(number for triple in triples for number in holders.get(triple, ()))
        for number, in_both in shared.most_common():
            shorter, longer = sorted((len(triples), sizes[number]))
            if in_both >= SAME_SCENE * (shorter if shorter >= FEWEST_TRIPLES else longer):
                return number, section
    # A scene may also have been rewritten beyond recognition, in a file that is otherwise known.
    known_files = {section.file for section in matched.values()}
    return next(
        (
            (number, section)
            for section in due
            for number, commit in unmatched.items()
            if section.file in known_files and commit.provenance.get("file") == section.file.name
        ),
        None,
    )


def _triples(text: Text) -> set[tuple[str, ...]]:
    words = text.words
    return set(zip(words, words[1:], words[2:], strict=False))
