"""The commit gate: the only way into the ledger."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from redthread_core.book import COMMIT, Book, Commit, Owed, planned_turns
from redthread_core.errors import GateError
from redthread_core.ladder import Step
from redthread_core.records import to_data
from redthread_core.registry import Registry
from redthread_core.scene import Scene
from redthread_core.text import Text
from redthread_core.verdict import NO_AUTHOR, Authorship, Verdict

_MEND_THE_PLAN = (
    "`redthread audit` checks the plan, and `redthread verify` sets it against what was written."
)


def basis(book: Book, number: int, registry: Registry) -> str:
    """What a verdict is bound to, beside the text: the scene, the ledger and the plugin set."""
    return f"{book.plan.scenes[number - 1].id} {book.journal.head[:16]} {registry.fingerprint}"


def require_ready(book: Book, number: int) -> None:
    """Refuse a scene that is out of order, or whose threads are not where it needs them."""
    if book.commit_at(number) is not None:
        return
    if (gap := book.gap()) != number:
        raise GateError(f"scene {number} cannot be written before scene {gap}.")
    story, states = book.plan.story, book.thread_states(number)
    for transition in book.plan.scenes[number - 1].transitions:
        for thread_id, needed in transition.requires.items():
            thread = story.thread(thread_id)
            if thread.rank(states[thread_id]) < thread.rank(needed):
                raise GateError(
                    f"scene {number} needs thread {thread_id} to have reached {needed!r}, "
                    f"but it is at {states[thread_id]!r}. {_MEND_THE_PLAN}"
                )
        thread = story.thread(transition.thread)
        if transition.to and thread.rank(transition.to) <= thread.rank(states[thread.id]):
            raise GateError(
                f"scene {number} would turn thread {thread.id} to {transition.to!r}, but it is "
                f"already at {states[thread.id]!r}. {_MEND_THE_PLAN}"
            )


def commit(
    book: Book,
    number: int,
    text: Text,
    verdict: Verdict,
    registry: Registry,
    *,
    steps: tuple[Step, ...] = (),
    author: Authorship = NO_AUTHOR,
    provenance: Mapping[str, Any] | None = None,
    keep_turns: bool = False,
) -> Commit:
    require_ready(book, number)
    if verdict.text_hash != text.hash:
        raise GateError(f"scene {number}: the verdict is about another text.")
    if verdict.basis != basis(book, number, registry):
        raise GateError(f"scene {number}: the book or the plugins changed since the verdict.")
    expected = {c.id for c in registry.checks if not c.judges_plan}
    if not expected <= {status.id for status in verdict.checks}:
        raise GateError(f"scene {number}: the verdict does not account for every check.")
    if not verdict.passes or not text.words:
        raise GateError(f"scene {number} has not passed its checks.")
    spec = book.plan.scenes[number - 1]
    turns = book.turns_made(spec) if keep_turns else planned_turns(spec)
    origin = {**(provenance or {}), "plugins": registry.fingerprint}
    owed = _obligation_outcomes(book.scene(number, text), verdict, registry)
    authored = tuple(span.text for span in author.spans(text))
    record = Commit(
        spec.id, text.word_count, verdict, turns, steps, authored, author.edited, origin, owed
    )
    book.journal.store(text.raw)
    book.admit(book.journal.append(COMMIT, {"commit": to_data(record)}), text)
    return book.commits[spec.id]


def _obligation_outcomes(scene: Scene, verdict: Verdict, registry: Registry) -> tuple[Owed, ...]:
    """What became of each obligation, by the word of the checks whose kinds are tagged "debt"."""
    judges = {c.id for c in registry.checks if any("debt" in kind.tags for kind in c.kinds)}
    judged = any(status.id in judges and status.status == "ran" for status in verdict.checks)
    unmet = {f.about for f in verdict.findings if "debt" in registry.kinds[f.kind].tags}
    return tuple(
        Owed(thread, event, "unmet" if event in unmet else "confirmed" if judged else "not judged")
        for thread, event in scene.owed
    )
