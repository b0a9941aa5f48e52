"""Write a book's scenes in order, resuming at the gap and never skipping a held one."""

from __future__ import annotations

from collections.abc import Callable

from redthread.run.holds import Hold
from redthread.steering.edits import held_draft
from redthread.studio import Studio
from redthread.writing.amendments import amend
from redthread.writing.escalation import Escalation
from redthread.writing.progress import Progress
from redthread.writing.tuning import tune
from redthread_core.attempt import Candidate, Desk

#: Finds the draft to commit. None stops the run there.
Chooser = Callable[[Escalation], Candidate | Hold | None]


def best(escalation: Escalation) -> Candidate | Hold:
    outcome = escalation.climb()
    return outcome if isinstance(outcome, Hold) else outcome[0]


def write_book(studio: Studio, until: int | None = None, choose: Chooser = best) -> Hold | None:
    """Returns the hold that stopped it, if one did."""
    run, book = studio.run, studio.run.book
    progress = Progress(book, studio.notify)
    desk = Desk(
        book, studio.runner, studio.writer, progress, "minor_repairs" not in run.settings.without
    )
    tuning = tune(run.settings, studio.writer.capabilities)
    while (number := book.gap()) and number <= (until or number):
        run.copy.require_synced()
        progress.begin(number)
        with run.journal.acting(f"write scene {number}"):
            if "amendments" not in tuning.without:
                amend(run, number, studio.notify)
            outcome = _second_chance(studio, number) or choose(
                Escalation(studio, desk, number, tuning)
            )
            if isinstance(outcome, Hold):
                run.holds.keep(outcome)
            if not isinstance(outcome, Candidate):
                return outcome
            desk.commit(number, outcome)
        run.copy.put(number)
    return None


def _second_chance(studio: Studio, number: int) -> Candidate | None:
    """A held draft passes once the author has mended it, or the memory that it fell foul of."""
    run = studio.run
    if not (held := run.hold()):
        return None
    candidate = Desk(run.book, studio.runner).weigh(number, held_draft(run, held[1]))
    if candidate.passes:
        studio.notify("  the held draft now passes")
    return candidate if candidate.passes else None
