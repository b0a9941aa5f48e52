"""A run's figures, derived from its records."""

from __future__ import annotations

from collections import Counter
from typing import Any

from redthread.calls.budget import cost_of
from redthread.calls.log import PLANNING, Call
from redthread.config import read_config
from redthread.run.folder import Run
from redthread.run.revisions import REVISION
from redthread_core.ladder import Step
from redthread_core.records import from_data
from redthread_core.verdict import AUTHORSHIP


def summarise(run: Run) -> dict[str, Any]:
    book, held = run.book, run.hold()
    commits = [commit for _, commit in book.committed()]
    steps = [step for commit in commits for step in commit.steps]
    for commit in commits:
        steps += from_data(commit.provenance.get("discarded_steps", []), list[Step])
    owed = Counter(item.status for commit in commits for item in commit.owed)
    prices = read_config().prices
    priced = any(call.model in prices for call in run.calls.calls)
    writing = [call for call in run.calls.calls if call.role != PLANNING]
    planning = [call for call in run.calls.calls if call.role == PLANNING]
    return {
        "planned": len(book.plan.scenes),
        "committed": len(commits),
        "held": held[0] if held else None,
        "words": sum(commit.words for commit in commits),
        **_cost(writing),
        "cost": sum(cost_of(call, prices) for call in run.calls.calls) if priced else None,
        "planning": _cost(planning),
        "threads": book.thread_states(),
        "obligations": {status: owed[status] for status in ("confirmed", "unmet", "not judged")},
        "debts": [
            {"thread": thread.id, "scene": number, "obligation": debt}
            for thread in book.plan.story.threads
            for number, unmet in [book.debts(thread.id, len(book.plan.scenes) + 1)]
            for debt in unmet
        ],
        "amendments": [
            e.data["reason"] for e in run.journal.live(REVISION) if e.data.get("amendment")
        ],
        "waivers": [
            {
                "scene": number,
                "kind": waiver.kind,
                "quote": waiver.about or waiver.quote,
                "reason": waiver.reason,
            }
            for number in range(1, len(book.plan.scenes) + 1)
            for waiver in book.authorship(number).waivers
        ],
        "waived_by_authorship": sum(
            waived.reason == AUTHORSHIP for commit in commits for waived in commit.verdict.waived
        ),
        "edited_scenes": [edit.number for edit in run.copy.edits()],
        "skipped": {
            s.id: s.reason for c in commits[-1:] for s in c.verdict.checks if s.status == "skipped"
        },
        "rungs": _rungs([*steps, *(held[1].best.steps if held else ())]),
    }


def _cost(calls: list[Call]) -> dict[str, float]:
    return {
        "calls": len(calls),
        "prompt_tokens": sum(call.reply.prompt_tokens for call in calls),
        "output_tokens": sum(call.reply.output_tokens for call in calls),
        "cached_tokens": sum(call.reply.cached_tokens for call in calls),
        "seconds": round(sum(call.seconds for call in calls), 1),
    }


def _rungs(steps: list[Step]) -> dict[str, dict[str, int]]:
    kept = Counter(step.rung for step in steps if step.outcome == "kept")
    tried = Counter(step.rung for step in steps)
    return {rung: {"attempts": n, "successes": kept[rung]} for rung, n in tried.most_common()}
