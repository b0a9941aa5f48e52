"""Tell a manuscript's new scenes from those that a run already has, changed or not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from redthread.manuscript.structure import Section
from redthread.store.run import Run
from redthread_core import InputError, Text
from redthread_core.book import COMMIT, Book

#: Two texts are versions of one scene if this share of the shorter's word triples is in both.
SAME_SCENE = 0.5
#: A text with fewer triples than this, such as a dateline, may well stand inside another scene.
FEWEST_TRIPLES = 8


def new_sections(run: Run, sections: Sequence[Section]) -> list[Section]:
    """Importing only adds scenes, so a changed one is refused: it would be in the book twice."""
    versions = _versions(run.book)
    matched: dict[int, Section] = {}
    due: list[Section] = []
    for section in sections:
        holders = versions.get(section.text.hash, ())
        if (number := next((n for n in holders if n not in matched), None)) is None:
            due.append(section)
        else:
            matched[number] = section
    if due and (changed := _changed_scene(run.book, matched, due)):
        number, section = changed
        raise InputError(
            f"{section.file} has a changed version of scene {number} of {run.path}, and importing "
            f"only adds scenes. Make the change in {run.copy.path(number)} and run `redthread "
            f"sync {run.path}`, or import to a new --out. Nothing was imported."
        )
    return due


def _versions(book: Book) -> dict[str, list[int]]:
    """By a text's hash, the scenes that have had it. The author may have edited them since."""
    scenes: dict[str, list[int]] = {}
    for commit in (entry.data[COMMIT] for entry in book.journal.live(COMMIT)):
        if number := book.plan.numbers.get(commit["scene"]):
            scenes.setdefault(commit["verdict"]["text_hash"], []).append(number)
    return scenes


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
        for number, count in shared.most_common():
            shorter, longer = sorted((len(triples), sizes[number]))
            if count >= SAME_SCENE * (shorter if shorter >= FEWEST_TRIPLES else longer):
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
