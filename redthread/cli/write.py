from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.audit import show_audit
from redthread.cli.options import drafts_option, model_options, run_argument
from redthread.cli.output import log, say
from redthread.cli.status import show_hold, show_progress
from redthread.run.folder import Run
from redthread.studio import ModelOptions, Studio, open_studio
from redthread.writing.loop import write_book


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


@click.command()
@run_argument
@click.option("--until", type=click.IntRange(1), metavar="N", help="Stop after scene N.")
@drafts_option
@model_options
def command(folder: Path, until: int | None, drafts: int | None, models: ModelOptions) -> int:
    """Write RUN's scenes in order, resuming at the first that is not committed."""
    run = Run(folder)
    with run.locked():
        run.configure(drafts=drafts or run.settings.drafts)
        gap = run.book.gap()
        if gap is None or gap > (until or gap):
            run.copy.refresh()
            show_progress(run)
            return 0
        with open_studio(run, models, log) as studio:
            return write_run(studio, until)
