"""Write a book's scenes in order, resuming at the gap and never skipping a held one."""

from __future__ import annotations

from redthread.run.holds import Hold
from redthread.studio import Studio
from redthread.writing.amendments import amend
from redthread.writing.escalation import Escalation
from redthread.writing.progress import Progress
from redthread.writing.tuning import tune
from redthread_core.attempt import Desk


def write_book(studio: Studio, until: int | None = None) -> Hold | None:
    """Returns the hold that stopped it, if one did."""
    run, book = studio.run, studio.run.book
    progress = Progress(book, studio.notify)
    desk = Desk(book, studio.runner, studio.writer, progress)
    tuning = tune(run.settings, studio.writer.capabilities)
    while (number := book.gap()) and number <= (until or number):
        progress.begin(number)
        amend(run, number, studio.notify)
        outcome = Escalation(studio, desk, number, tuning).climb()
        if isinstance(outcome, Hold):
            run.holds.keep(outcome)
            return outcome
        run.copy.put(number)
    return None
