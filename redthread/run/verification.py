"""Derive a run's state again from its records, and check every hash on the way."""

from __future__ import annotations

from collections.abc import Iterator

from redthread.run.folder import Run
from redthread_core.errors import StorageError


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
    states = {thread.id: thread.states[0] for thread in book.plan.story.threads}
    for number, commit in book.committed():
        raw = book.text(commit).raw
        states |= commit.turns
        if not commit.verdict.passes:
            yield f"scene {number} was committed on a verdict that does not pass."
        for fact in commit.verdict.facts:
            if not raw.startswith(fact.quote, fact.start):
                yield f"scene {number}: the quote of fact {fact.id} is not in its text."
    for thread, state in book.thread_states().items():
        if states[thread] != state and not book.plan.story.own_schedule:
            was = states[thread]
            yield f"the journal left thread {thread} at {was!r}, but plan.toml says {state!r}."
    last_copy = max(
        (int(p.name.partition("-")[0]) for p in run.copy.folder.glob("[0-9][0-9][0-9][0-9]-*.md")),
        default=0,
    )
    if last_copy > max((number for number, _ in book.committed()), default=0):
        yield f"scenes/ has a scene {last_copy} that the journal does not; an entry may be lost."
