"""Choose the draft to commit: the best one, or the one that the author picks."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from attrs import evolve, frozen

from redthread.store.drafts import as_saved
from redthread.store.holds import Hold
from redthread.writing.escalation import Escalation
from redthread_core import Finding, InputError
from redthread_core.attempt import Candidate
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash
from redthread_core.verdict import Verdict


@frozen
class OfferedDraft:
    text: str
    #: Edits saved to this file count if the draft is chosen.
    path: Path
    findings: tuple[Finding, ...]


@frozen
class Offer:
    scene: int
    drafts: tuple[OfferedDraft, ...]
    #: Set when the same drafts are offered again, because the gate refused an edit to one.
    refused: Verdict | None = None


#: Answers with the index of the draft to keep, a note with which to ask again, or None to stop.
Reviewer = Callable[[Offer], int | str | None]


def choose_draft(escalation: Escalation, reviewer: Reviewer | None) -> Candidate | Hold | None:
    """None if the reviewer stopped."""
    escalation = evolve(escalation, every_draft=reviewer is not None)
    while not isinstance(passing := escalation.climb(), Hold):
        answer = _review(escalation, passing, reviewer) if reviewer else passing[0]
        if not isinstance(answer, str):
            return answer
        note = answer.strip() or escalation.note
        escalation = evolve(escalation, take=escalation.take + 1, note=note)
    return passing


def _review(
    escalation: Escalation, passing: list[Candidate], reviewer: Reviewer
) -> Candidate | str | None:
    offer = Offer(escalation.number, tuple(_saved(escalation, one) for one in passing))
    while isinstance(answer := reviewer(offer), int):
        if isinstance(answer, bool) or not 0 <= answer < len(passing):
            raise InputError(f"choose a draft by its index, from 0 to {len(passing) - 1}.")
        choice = passing[answer]
        if (draft := as_saved(choice.draft, offer.drafts[answer].path)) is not choice.draft:
            choice = evolve(escalation.pipeline.judge(offer.scene, draft), steps=choice.steps)
        if choice.passes:
            return choice
        offer = evolve(offer, refused=choice.verdict)
    return answer


def _saved(escalation: Escalation, candidate: Candidate) -> OfferedDraft:
    run, text = escalation.connected.run, candidate.draft.text
    scene_id = run.book.plan.scenes[escalation.number - 1].id
    path = run.path / "drafts" / f"{scene_id}-{content_hash(text)[:8]}.md"
    if not path.exists():
        write_atomically(path, text + "\n")
    return OfferedDraft(text, path, candidate.verdict.findings)
