from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import drafts_option, model_options
from redthread.cli.output import say, say_kept
from redthread.cli.planning_options import planning_options
from redthread.cli.progress import logging_monitor
from redthread.cli.shell_hooks import ShellHooks, shell_hook_options
from redthread.cli.showing.runs import show_written
from redthread.models.options import ModelOptions
from redthread.planning.material import Material


@click.command()
@planning_options
@drafts_option
@shell_hook_options
@model_options
def command(
    premise: str | Path,
    material: Material,
    folder: Path,
    words: int,
    seed: int | None,
    drafts: int | None,
    hooks: ShellHooks,
    models: ModelOptions,
) -> int:
    """Plan, write and export a book from PREMISE, a text or a file. Run it again to resume."""
    with hooks.on_failure(folder):
        written = Project(folder).book(
            premise,
            words=words,
            seed=seed,
            drafts=drafts,
            model=models,
            monitor=logging_monitor(),
            **material,
        )
    show_written(folder, written)
    if written.export:
        say_kept([written.export.kept])
        say(f"The book is in {written.export.path}")
    hooks.after(folder, written.status)
    return 0 if written.export else 1
