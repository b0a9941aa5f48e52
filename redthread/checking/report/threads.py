"""A run's threads as paths through its scenes, and what each scene cost."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import pairwise
from typing import Any

from redthread.models.call_log import Call, CallLog
from redthread.store.run import Run

MARGIN, LANE, NARROWEST, WIDTH = 60, 74, 30, 1040


def thread_paths(run: Run) -> dict[str, Any]:
    """Each thread keeps a lane, and dips towards the others in the scenes that it shares."""
    book, plan = run.book, run.book.plan
    step = max(NARROWEST, (WIDTH - 2 * MARGIN) / max(1, len(plan.scenes) - 1))
    lanes = {thread.id: MARGIN + LANE * index for index, thread in enumerate(plan.story.threads)}
    threads = []
    for thread in plan.story.threads:
        knots = []
        for number, spec in enumerate(plan.scenes, 1):
            for transition in (t for t in spec.transitions if t.thread == thread.id):
                meeting = sum(lanes[t.thread] for t in spec.transitions) / len(spec.transitions)
                knots.append(
                    {
                        "x": round(MARGIN + step * (number - 1)),
                        "y": round(0.2 * lanes[thread.id] + 0.8 * meeting),
                        "scene": number,
                        "state": transition.to,
                        "reveal": bool(thread.secret) and plan.reveal_scene(thread) == number,
                        "written": book.commit_at(number) is not None,
                    }
                )
        threads.append({"thread": thread, "knots": knots, "path": _curve(knots)})
    return {
        "threads": threads,
        "columns": [round(MARGIN + step * index) for index in range(len(plan.scenes))],
        "width": round(2 * MARGIN + step * (len(plan.scenes) - 1)),
        "height": MARGIN + LANE * max(0, len(lanes) - 1) + 56,
        "labelled": step >= 70,
    }


def _curve(knots: list[dict[str, Any]]) -> str:
    bends = (
        f"C{(a['x'] + b['x']) / 2} {a['y']} {(a['x'] + b['x']) / 2} {b['y']} {b['x']} {b['y']}"
        for a, b in pairwise(knots)
    )
    return f"M{knots[0]['x']} {knots[0]['y']}" + "".join(bends) if knots else ""


def scene_costs(run: Run) -> list[dict[str, Any]]:
    calls: dict[str, list[Call]] = defaultdict(list)
    for call in CallLog.of_run(run.path).calls:
        calls[call.scene].append(call)
    return [
        {
            "number": number,
            "words": commit.words,
            "calls": len(calls[commit.scene]),
            "tokens": sum(call.reply.output_tokens for call in calls[commit.scene]),
            "seconds": round(sum(call.seconds for call in calls[commit.scene])),
            "repairs": Counter(
                step.rung for step in commit.steps if step.outcome == "kept"
            ).most_common(),
        }
        for number, commit in run.book.committed()
    ]
