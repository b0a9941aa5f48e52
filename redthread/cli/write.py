from __future__ import annotations

from pathlib import Path

import click

from redthread.calls.options import ModelOptions
from redthread.cli.afterwards import Afterwards, afterwards_options
from redthread.cli.audit import show_audit
from redthread.cli.findings import show_conflicts
from redthread.cli.options import PATH, drafts_option, model_options, run_argument
from redthread.cli.output import log, say
from redthread.cli.reviewing import reviewed
from redthread.cli.status import show_hold, show_progress
from redthread.manuscript.decoding import read_text
from redthread.manuscript.plain import unwrapped
from redthread.plugin_sets import hold_to_pin, load_registry
from redthread.run.folder import Run
from redthread.run.holds import Hold
from redthread.studio import Studio, open_studio
from redthread.writing.estimate import estimate
from redthread.writing.loop import best, write_book
from redthread.writing.progress import Progress
from redthread_core.attempt import Candidate, Desk, Draft
from redthread_core.runner import Runner


def write_run(studio: Studio, until: int | None = None, review: bool = False) -> int:
    run = studio.run
    audit = studio.runner.audit(run.book.plan)
    if not audit.passes:
        show_audit(audit, studio.runner.registry)
        say("Nothing was written. Mend the plan first; `redthread audit --fix` may.")
        return 1
    run.copy.refresh()
    log(estimate(run, until))
    gap = run.book.gap() or 0
    inserted = any(number > gap for number, _ in run.book.committed())
    hold = write_book(studio, until, reviewed if review else best)
    show_progress(run)
    if inserted:
        show_conflicts(run, studio.runner, gap)
    if hold:
        show_hold(run)
    elif not run.book.gap():
        say(f"To export it: redthread manuscript {run.path} --out book.docx")
    return 1 if hold else 0


def _offer(run: Run, number: int, file: Path, models: ModelOptions) -> int:
    """Put one draft from elsewhere through the gate, with the rungs that need no model."""
    registry = load_registry(run)
    hold_to_pin(run, registry, models.accept_plugins, log)
    progress = Progress(run.book, log)
    progress.begin(number)
    draft = Draft(unwrapped(read_text(file)), {"file": file.name})
    with run.journal.acting(f"write scene {number}"):
        outcome = Desk(run.book, Runner(registry), observer=progress).attempt(
            number, lambda _: draft
        )
    if isinstance(outcome, Candidate):
        scene_id = run.book.plan.scenes[number - 1].id
        run.holds.keep(Hold(scene_id, outcome, run.holds.next_round(scene_id)))
    run.copy.refresh()
    show_progress(run)
    show_hold(run)
    return int(isinstance(outcome, Candidate))


@click.command()
@run_argument
@click.option("--until", type=click.IntRange(1), metavar="N", help="Stop after scene N.")
@click.option("--review", is_flag=True, help="Show each scene's drafts, and wait for your choice.")
@click.option("--estimate", "only_estimate", is_flag=True, help="Say what it would cost, and stop.")
@click.option(
    "--draft",
    type=PATH,
    metavar="FILE",
    help="Treat FILE as the model's next draft, to be repaired. Your own prose goes by `import`.",
)
@drafts_option
@afterwards_options
@model_options
def command(
    folder: Path,
    until: int | None,
    review: bool,
    only_estimate: bool,
    draft: Path | None,
    drafts: int | None,
    afterwards: Afterwards,
    models: ModelOptions,
) -> int:
    """Write RUN's scenes in order, resuming at the first that is not committed."""
    run = Run(folder)
    if only_estimate:
        say(estimate(run, until, models.model))
        return 0
    with afterwards.watching(run), run.locked():
        run.copy.require_synced()
        run.configure(drafts=drafts or run.settings.drafts)
        gap = run.book.gap()
        if gap is None or gap > (until or gap):
            run.copy.refresh()
            show_progress(run)
            if gap is None:
                say(
                    f"Every scene is written. To plan more: redthread scene extend {folder} "
                    "--words N"
                )
            return 0
        if draft:
            return _offer(run, gap, draft, models)
        with open_studio(run, models, log) as studio:
            return write_run(studio, until, review)
