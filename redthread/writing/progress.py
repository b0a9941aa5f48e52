"""A log of the writing that can be scrolled back through in the morning."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable

from redthread_core import Severity
from redthread_core.attempt import Observer, Stage
from redthread_core.book import Book
from redthread_core.ladder import Judged, Step
from redthread_core.verdict import Status, Verdict


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def finding_counts(verdict: Verdict) -> str:
    counts = Counter(finding.severity for finding in verdict.findings)
    return ", ".join(f"{counts[severity]} {severity}" for severity in Severity)


class Progress(Observer):
    def __init__(self, book: Book, notify: Callable[[str], None]) -> None:
        self._book = book
        self._notify = notify
        self._began = self._stage_began = time.monotonic()
        self._total = sum(spec.words for spec in book.plan.scenes)
        self._done = sum(book.plan.scenes[number - 1].words for number, _ in book.committed())
        self._done_at_start = self._done
        self._spec = book.plan.scenes[0]
        self._skips_told: set[Status] = set()

    def begin(self, number: int) -> None:
        self._spec, self._stage_began = self._book.plan.scenes[number - 1], time.monotonic()
        left = ""
        if self._done > self._done_at_start:
            pace = (time.monotonic() - self._began) / (self._done - self._done_at_start)
            left = f", about {duration(pace * (self._total - self._done))} left"
        position = f"scene {number}/{len(self._book.plan.scenes)}"
        self._notify(
            f"{min(1, self._done / self._total):.0%}{left}: {position}, {self._spec.words} words"
        )

    def stage(self, stage: Stage, verdict: Verdict | None) -> None:
        seconds, self._stage_began = time.monotonic() - self._stage_began, time.monotonic()
        detail = finding_counts(verdict) if verdict else ""
        if stage is Stage.GATE and verdict:
            refusals = sorted({f.kind for f in verdict.blocking} | {s.id for s in verdict.failed})
            outcome = f"refused for {', '.join(refusals)}" if refusals else "passed"
            detail = f"{outcome}; {verdict.tally}"
        elif stage is Stage.COMMIT and verdict:
            self._done += self._spec.words
            detail = f"{self._book.commits[self._spec.id].words} words, {len(verdict.facts)} facts"
        self._notify(f"  {stage:7}{seconds:6.1f} s  {detail}".rstrip())

        if stage is Stage.COMMIT and verdict:
            for status in verdict.checks:
                if status.status == "skipped" and status not in self._skips_told:
                    self._skips_told.add(status)
                    self._notify(f"    skipped {status.id}: {status.reason}")

    def step(self, step: Step, state: Judged) -> None:
        reason = f" ({step.reason})" if step.reason else ""
        self._notify(f"    {step.rung} on {step.kind}: {step.outcome}{reason}, at {step.quote!r}")
