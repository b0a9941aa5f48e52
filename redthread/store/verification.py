"""Derive a run's state again from its records, and check every hash on the way."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from redthread.store.run import Run
from redthread.store.working_copy import lost_entries, unplanned_scene
from redthread_core import Plan
from redthread_core.book import Book, planned_turns
from redthread_core.errors import StorageError
from redthread_core.journal import ENTRY_NAME


@frozen
class Verification:
    problems: tuple[str, ...]
    scenes: int = 0
    facts: int = 0
    edited_scenes: tuple[int, ...] = ()

    @property
    def sound(self) -> bool:
        return not self.problems


def verify(run: Run) -> Verification:
    if found := tuple(problems(run)):
        return Verification(found)
    edited = tuple(edit.number for edit in run.copy.edits())
    return Verification((), len(list(run.book.committed())), len(list(run.book.ledger())), edited)


def problems(run: Run) -> Iterator[str]:
    try:
        entries = run.journal.entries  # reading them checks the chain
    except StorageError as error:
        yield str(error)
        return
    named = {
        entry.data["commit"]["verdict"]["text_hash"] for entry in entries if "commit" in entry.data
    }
    named |= {
        name
        for entry in entries
        for side in ("before", "after")
        for name in entry.data.get(side, {}).values()
    }
    damaged = False
    for name in sorted(named):
        try:
            run.journal.fetch(name)
        except StorageError as error:
            damaged = True
            yield str(error)
    if not damaged:
        yield from _inconsistencies(run)


def _inconsistencies(run: Run) -> Iterator[str]:
    book = run.book
    for number, commit in book.committed():
        raw = book.text(commit).raw
        if not commit.verdict.passes:
            yield f"scene {number} was committed on a verdict that does not pass."
        for fact in commit.verdict.facts:
            if not raw.startswith(fact.quote, fact.start):
                yield f"scene {number}: the quote of fact {fact.id} is not in its text."
    yield from disputed_turns(book, book.plan)
    unsynced = run.copy.unsynced()
    if unsynced.unrecorded:
        yield lost_entries(unsynced.unrecorded, run.path)
    yield from map(unplanned_scene, unsynced.unplanned)
    yield from _rival_entries(run.journal.folder)
    try:
        run.require_whole()
    except StorageError as error:
        yield str(error)


def disputed_turns(book: Book, plan: Plan) -> Iterator[str]:
    """Where a plan gives a written scene another turn than it was committed with."""
    for number, spec in enumerate(plan.scenes, 1):
        if spec.id not in book.commits:
            continue
        made, planned = book.turns_made(spec), planned_turns(spec)
        # Moving a scene drops from the plan any turn that would take a thread backwards.
        for thread in planned if plan.story.own_schedule else {**made, **planned}:
            if made.get(thread) != planned.get(thread):
                was, now = (
                    repr(t[thread]) if thread in t else "no new state" for t in (made, planned)
                )
                yield (
                    f"scene {number} took thread {thread} to {was}, and plan.toml now says {now}. "
                    "The journal's state stands until the scene is rewritten, or edited and synced."
                )


def _rival_entries(folder: Path) -> Iterator[str]:
    """A sync service keeps both files when two machines have written the same entry."""
    for path in sorted(folder.glob("[0-9]*.json")):
        entry = folder / f"{path.name[:6]}.json"
        if ENTRY_NAME.fullmatch(path.name):
            continue
        if not entry.is_file() or entry.read_bytes().split() != path.read_bytes().split():
            yield (
                f"{path} differs from the journal's entry of that number, and is no part of the "
                "run. Any prose that it committed is in journal/texts. Move it out of the folder."
            )
