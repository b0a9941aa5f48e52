from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import PATH, drafts_option, encoding_option, model_options, run_argument
from redthread.cli.output import say, warn
from redthread.cli.progress import logging_monitor
from redthread.cli.reviewing import ask_author
from redthread.cli.shell_hooks import ShellHooks, shell_hook_options
from redthread.cli.showing.runs import show_written
from redthread.models.options import ModelOptions


@click.command()
@run_argument
@click.option("--until", type=click.IntRange(1), metavar="N", help="Stop after scene N.")
@click.option("--review", is_flag=True, help="Show each scene's drafts, and wait for your choice.")
@click.option("--estimate", "only_estimate", is_flag=True, help="Say what it would cost, and stop.")
@click.option(
    "--draft",
    type=PATH,
    metavar="FILE",
    help="Treat FILE as the model's next draft, to be repaired by code alone. "
    "Your own prose goes by `import`.",
)
@encoding_option
@drafts_option
@shell_hook_options
@model_options
def command(
    folder: Path,
    until: int | None,
    review: bool,
    only_estimate: bool,
    draft: Path | None,
    encoding: str | None,
    drafts: int | None,
    hooks: ShellHooks,
    models: ModelOptions,
) -> int:
    """Write RUN's scenes in order, resuming at the first that is not committed."""
    if only_estimate:
        say(str(Project(folder).estimate(until=until, model=models)))
        return 0
    if draft and (models.model or models.critic):
        warn("Warning: --draft is checked and repaired by code alone, so no model is called.")
    with hooks.on_failure(folder):
        written = Project(folder).write(
            until=until,
            drafts=drafts,
            draft=draft,
            encoding=encoding,
            review=ask_author if review else None,
            model=models,
            monitor=logging_monitor(),
        )
    show_written(folder, written)
    if written.status.finished and written.scenes:
        say(f"To export it: redthread manuscript {folder} --out book.docx")
    elif written.status.finished:
        say(f"Every scene is written. To plan more: redthread scene extend {folder} --words N")
    hooks.after(folder, written.status)
    return int(written.status.hold is not None)
