"""Write a book's scenes in order, resuming at the gap and never skipping a held one."""

from __future__ import annotations

from pathlib import Path

from redthread.checking.audit import require_sound_plan
from redthread.checking.connected import ConnectedRun
from redthread.store.drafts import held_draft
from redthread.store.holds import Hold
from redthread.store.run import Run
from redthread.writing.amendments import announce
from redthread.writing.escalation import Escalation
from redthread.writing.estimate import estimate
from redthread.writing.offers import Reviewer, choose_draft
from redthread.writing.progress import Progress
from redthread.writing.recording import record_the_last_scenes
from redthread.writing.tuning import tune
from redthread_core import Text
from redthread_core.attempt import Candidate, Pipeline


def write_book(
    connected: ConnectedRun, until: int | None = None, reviewer: Reviewer | None = None
) -> list[Path]:
    """Stops early at a hold, or if the reviewer does. Returns the files that were set aside."""
    run, book, monitor = connected.run, connected.run.book, connected.monitor
    require_sound_plan(book.plan, connected.runner)
    kept = run.copy.refresh()
    monitor.notice(str(estimate(run, until)))
    record_the_last_scenes(connected)
    progress, tuning = Progress(book, monitor), tune(run.settings, connected.writer.capabilities)
    minor_repairs = "minor_repairs" not in run.settings.without
    pipeline = Pipeline(book, connected.runner, connected.writer, progress, minor_repairs)
    while (number := book.gap()) and number <= (until or number):
        run.copy.require_synced()
        progress.begin(number)
        with run.journal.acting(f"write scene {number}"):
            if "amendments" not in tuning.without:
                announce(run, book.scene(number, Text("")), monitor)
            outcome = _second_chance(connected, number) or choose_draft(
                Escalation(connected, pipeline, number, tuning), reviewer
            )
            if isinstance(outcome, Hold):
                run.holds.keep(outcome)
            if not isinstance(outcome, Candidate):
                break
            kept += commit_new_text(run, pipeline, progress, number, outcome)
    return kept


def commit_new_text(
    run: Run, pipeline: Pipeline, progress: Progress, number: int, candidate: Candidate
) -> list[Path]:
    """Commit, and write the scene's file. Returns where the text that was there is kept."""
    saved_meanwhile = run.copy.make_way(number)
    commit = pipeline.commit(number, candidate)
    replaced = run.copy.put(number)
    progress.committed(commit)
    return [path for path in (saved_meanwhile, replaced) if path]


def _second_chance(connected: ConnectedRun, number: int) -> Candidate | None:
    """A held draft may pass now, if the author has corrected it or the ledger."""
    run = connected.run
    if not (held := run.hold()):
        return None
    candidate = Pipeline(run.book, connected.runner).judge(number, held_draft(run, held[1]))
    if not candidate.passes:
        return None
    connected.monitor.notice("  the held draft now passes")
    return candidate
