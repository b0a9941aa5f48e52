"""Make the records that written scenes lack. Their words are not touched."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import evolve, frozen

from redthread.checking.conflicts import judged_now
from redthread.checking.connected import ConnectedRun, connect_run
from redthread.events import SceneChecked
from redthread.memory.so_far import NEAR_SCENES, record_of
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.phrasing import counted
from redthread.store.drafts import STANDING, committed_draft, excusing
from redthread.store.run import Run
from redthread_core import Finding
from redthread_core.attempt import Pipeline
from redthread_core.book import Book


@frozen
class Recorded:
    #: The scenes that were given a record, and how many of those have a summary.
    scenes: tuple[int, ...]
    summarised: int
    #: Those of which the model could make none.
    failed: tuple[int, ...]
    #: What the new facts contradict. The scenes stand all the same.
    findings: tuple[Finding, ...]


def unrecorded(book: Book) -> list[int]:
    return [number for number, commit in book.committed() if not commit.verdict.records]


def record_run(run: Run, options: ModelOptions, monitor: Monitor) -> Recorded:
    """A scene that has only quotes is read again too, in case the model is now a better one."""
    with run.changing("record"):
        numbers = [n for n, commit in run.book.committed() if not record_of(commit).examined]
        if not numbers:
            return Recorded((), 0, (), ())
        with connect_run(run, options, monitor) as connected:
            return _record(connected, numbers)


def record_the_last_scenes(connected: ConnectedRun) -> None:
    """Those that the next brief tells in full. A whole book may take hours, so it is not begun."""
    run, gap = connected.run, connected.run.book.gap() or 0
    lacking = [number for number in unrecorded(run.book) if number < gap]
    with run.journal.acting("record"):
        _record(connected, [number for number in lacking if number >= gap - NEAR_SCENES])
    if earlier := sum(number < gap - NEAR_SCENES for number in lacking):
        connected.monitor.notice(
            f"No record is kept of {counted(earlier, 'earlier scene')}, so the briefs know less "
            f"than they could. To have them read: redthread record {run.path}"
        )


def _record(connected: ConnectedRun, numbers: Iterable[int]) -> Recorded:
    book, runner = connected.run.book, connected.runner
    pipeline, made, failed = Pipeline(book, runner), [], []
    findings: list[Finding] = []
    for number in numbers:
        connected.monitor.stop_if_cancelled()
        old, draft = book.commit_at(number), committed_draft(book, number)
        assert old is not None
        connected.critic.scene = old.scene
        standing = judged_now(book, runner, number, draft).blocking
        candidate = pipeline.judge(number, excusing(draft, standing, STANDING))
        if new := candidate.verdict.blocking:
            candidate = pipeline.judge(number, excusing(draft, (*standing, *new), STANDING))
            findings += new
        if not (candidate.passes and candidate.verdict.records):
            failed.append(number)
        elif candidate.verdict.records != old.verdict.records:
            pipeline.commit(number, evolve(candidate, steps=old.steps), keep_turns=True)
            made.append(number)
        connected.monitor.emit(SceneChecked(number, len(book.plan.scenes)))
    summarised = sum(bool(record_of(book.commit_at(number)).summary) for number in made)
    return Recorded(tuple(made), summarised, tuple(failed), tuple(findings))
