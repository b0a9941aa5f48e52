from __future__ import annotations

from pathlib import Path

import click

from redthread.calls.options import ModelOptions
from redthread.cli.afterwards import Afterwards, afterwards_options
from redthread.cli.findings import show_kept
from redthread.cli.options import drafts_option, model_options
from redthread.cli.output import log, say
from redthread.cli.plan import plan_run, planning_options, start_or_resume
from redthread.cli.write import write_run
from redthread.planning.wishes import Wishes
from redthread.plugin_sets import hold_to_pin
from redthread.run.exports import export_run
from redthread.studio import open_studio


@click.command()
@planning_options
@drafts_option
@afterwards_options
@model_options
def command(
    wishes: Wishes,
    folder: Path,
    words: int,
    seed: int | None,
    drafts: int | None,
    afterwards: Afterwards,
    models: ModelOptions,
) -> int:
    """Plan, write and export a book from PREMISE, a text or a file. Run it again to resume."""
    run = start_or_resume(folder, wishes, words, seed)
    with afterwards.watching(run), run.locked():
        run.configure(drafts=drafts or run.settings.drafts)
        if run.planned:
            run.copy.require_synced()
        if not run.planned or run.book.gap():
            with open_studio(run, models, log) as studio:
                if not run.planned:
                    plan_run(studio, wishes)
                    hold_to_pin(run, studio.runner.registry, False, log)
                if code := write_run(studio):
                    return code
        run.copy.refresh()
        show_kept([export_run(run, folder / "manuscript.md")])
        say(f"The book is in {folder / 'manuscript.md'}")
    return 0
