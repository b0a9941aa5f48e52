from __future__ import annotations

from pathlib import Path

import click

from redthread.calls.options import ModelOptions
from redthread.cli.audit import show_audit
from redthread.cli.options import PATH, drafts_option, model_options, run_argument
from redthread.cli.output import log, say
from redthread.cli.status import show_hold, show_progress, warn_of_edits
from redthread.manuscript.decoding import read_text
from redthread.manuscript.plain import unwrapped
from redthread.plugin_sets import hold_to_pin, load_registry
from redthread.run.folder import Run
from redthread.run.holds import Hold
from redthread.studio import Studio, open_studio
from redthread.writing.loop import write_book
from redthread.writing.progress import Progress
from redthread_core.attempt import Desk, Draft, Held
from redthread_core.runner import Runner


def write_run(studio: Studio, until: int | None = None) -> int:
    run = studio.run
    audit = studio.runner.audit(run.book.plan)
    if not audit.passes:
        show_audit(audit, studio.runner.registry)
        say("Nothing was written. Mend the plan first; `redthread audit --fix` may.")
        return 1
    run.copy.refresh()
    hold = write_book(studio, until)
    show_progress(run)
    if hold:
        show_hold(run)
    return 1 if hold else 0


def _offer(run: Run, number: int, file: Path, models: ModelOptions) -> int:
    """Put one draft from elsewhere through the gate, with the rungs that need no model."""
    registry = load_registry(run)
    hold_to_pin(run, registry, models.accept_plugins, log)
    progress = Progress(run.book, log)
    progress.begin(number)
    draft = Draft(unwrapped(read_text(file)), {"file": file.name})
    outcome = Desk(run.book, Runner(registry), observer=progress).attempt(number, lambda _: draft)
    if isinstance(outcome, Held):
        scene_id = run.book.plan.scenes[number - 1].id
        lap = run.holds.next_round(scene_id)
        run.holds.keep(Hold(scene_id, outcome.text, outcome.verdict, outcome.steps, lap))
    run.copy.refresh()
    show_progress(run)
    show_hold(run)
    return int(isinstance(outcome, Held))


@click.command()
@run_argument
@click.option("--until", type=click.IntRange(1), metavar="N", help="Stop after scene N.")
@click.option("--draft", type=PATH, metavar="FILE", help="Take the next scene's draft from FILE.")
@drafts_option
@model_options
def command(
    folder: Path, until: int | None, draft: Path | None, drafts: int | None, models: ModelOptions
) -> int:
    """Write RUN's scenes in order, resuming at the first that is not committed."""
    run = Run(folder)
    with run.locked():
        run.configure(drafts=drafts or run.settings.drafts)
        warn_of_edits(run)
        gap = run.book.gap()
        if gap is None or gap > (until or gap):
            run.copy.refresh()
            show_progress(run)
            return 0
        if draft:
            return _offer(run, gap, draft, models)
        with open_studio(run, models, log) as studio:
            return write_run(studio, until)
