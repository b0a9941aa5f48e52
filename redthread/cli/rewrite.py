from __future__ import annotations

from pathlib import Path

import click
from attrs import evolve

from redthread.calls.options import ModelOptions
from redthread.cli.findings import show_conflicts, show_kept, show_refusal
from redthread.cli.options import drafts_option, model_options, run_argument, scene_option
from redthread.cli.output import counted, log, say
from redthread.cli.reviewing import reviewed
from redthread.run.folder import Run
from redthread.run.holds import Hold
from redthread.studio import open_studio
from redthread.writing.escalation import Escalation
from redthread.writing.loop import best
from redthread.writing.progress import Progress
from redthread.writing.tuning import tune
from redthread_core import InputError
from redthread_core.attempt import Desk


@click.command()
@run_argument
@scene_option
@click.option("--note", default="", help="What should be different this time.")
@click.option("--review", is_flag=True, help="Show the drafts, and wait for your choice.")
@drafts_option
@model_options
def command(
    folder: Path, number: int, note: str, review: bool, drafts: int | None, models: ModelOptions
) -> int:
    """Write one committed scene afresh, knowing only what the book knew before it."""
    run = Run(folder)
    with run.changing(f"rewrite scene {number}"):
        if (old := run.book.commit_at(run.scene_number(number))) is None:
            raise InputError(
                f"scene {number} is not written yet. `redthread write {folder}` writes it."
            )
        run.copy.refresh()
        with open_studio(run, models, log) as studio:
            progress = Progress(run.book, log)
            progress.begin(number)
            desk = Desk(run.book, studio.runner, studio.writer, progress)
            tuning = tune(
                evolve(run.settings, drafts=drafts or run.settings.drafts),
                studio.writer.capabilities,
            )
            outcome = (reviewed if review else best)(Escalation(studio, desk, number, tuning, note))
            if isinstance(outcome, Hold):
                run.holds.keep(outcome)
                say(f"No new draft passed, so scene {number} stays as it was.", bold=True)
                show_refusal(outcome.best.verdict)
                say(
                    f"The best is in {run.holds.draft_path(outcome)}. Run this again for new "
                    "drafts."
                )
                return 1
            if outcome is not None:
                words = desk.commit(number, outcome).commit.words
                say(
                    f"Scene {number} is rewritten, in {words} words. `redthread undo {folder}` "
                    "takes it back."
                )
                if old.authored:
                    say(f"The old version held {counted(len(old.authored), 'sentence')} of yours.")
                show_kept([run.copy.put(number)])
                show_conflicts(run, studio.runner, number)
    return 0
