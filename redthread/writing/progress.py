"""Turn the pipeline's stages into events."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable

from redthread.events import RepairTried, SceneCommitted, SceneStarted, StageEnded
from redthread.monitor import Monitor
from redthread_core import Finding, Severity
from redthread_core.attempt import Observer, Stage
from redthread_core.book import Book, Commit
from redthread_core.ladder import Judged, Step
from redthread_core.verdict import Status, Verdict


def finding_counts(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(f"{counts[severity]} {severity}" for severity in Severity)


class Progress(Observer):
    def __init__(self, book: Book, monitor: Monitor) -> None:
        self._book = book
        self._monitor = monitor
        self._began = self._stage_began = time.monotonic()
        self._total = sum(spec.words for spec in book.plan.scenes)
        self._done = sum(book.plan.scenes[number - 1].words for number, _ in book.committed())
        self._done_at_start = self._done
        self._number = 0
        self._skips_told: set[Status] = set()

    def begin(self, number: int) -> None:
        self._monitor.stop_if_cancelled()
        self._number, self._stage_began = number, time.monotonic()
        scenes, left = self._book.plan.scenes, None
        if self._done > self._done_at_start:
            pace = (time.monotonic() - self._began) / (self._done - self._done_at_start)
            left = pace * (self._total - self._done)
        share = min(1, self._done / self._total)
        self._monitor.emit(SceneStarted(number, len(scenes), scenes[number - 1].words, share, left))

    def stage(self, stage: Stage, verdict: Verdict | None) -> None:
        if stage is Stage.COMMIT:
            return  # `committed` reports it, once the scene's file is written too
        seconds, self._stage_began = time.monotonic() - self._stage_began, time.monotonic()
        detail = finding_counts(verdict.findings) if verdict else ""
        if stage is Stage.GATE and verdict:
            refusals = sorted({f.kind for f in verdict.blocking} | {s.id for s in verdict.failed})
            outcome = f"refused for {', '.join(refusals)}" if refusals else "passed"
            detail = f"{outcome}; {verdict.tally}"
        self._monitor.emit(StageEnded(self._number, stage.value, seconds, detail))

    def step(self, step: Step, state: Judged) -> None:
        self._monitor.emit(
            RepairTried(self._number, step.rung, step.kind, step.outcome, step.reason, step.quote)
        )

    def committed(self, commit: Commit) -> None:
        self._done += self._book.plan.scenes[self._number - 1].words
        self._monitor.emit(SceneCommitted(self._number, commit.words, len(commit.verdict.facts)))
        for status in commit.verdict.checks:
            if status.status == "skipped" and status not in self._skips_told:
                self._skips_told.add(status)
                self._monitor.notice(f"    skipped {status.id}: {status.reason}")
