from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import model_options, run_argument
from redthread.cli.output import say
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.plans import show_difference
from redthread.models.options import ModelOptions
from redthread.phrasing import counted, shortened


@click.command()
@run_argument
@click.argument("note")
@model_options
def command(folder: Path, note: str, models: ModelOptions) -> None:
    """Add NOTE to every brief from now on, and plan the unwritten scenes again in its light."""
    noted = Project(folder).note(note, model=models, monitor=logging_monitor())
    say(f"+ note: {noted.note}", colour="green")
    show_difference(noted.before, noted.plan)
    again = f"{counted(len(noted.replanned), 'scene')} planned again."
    kept = f" {counted(noted.locked, 'locked scene')} left alone." if noted.locked else ""
    say(f"The note is in every brief from now on. {again}{kept}")
    if noted.untouched:
        say("These stand as they were. If the note rules one out, edit story.toml or plan.toml:")
    for where, line in noted.untouched:
        say(f"  {where}: {shortened(line)}")
