from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import model_options, run_argument
from redthread.cli.output import say
from redthread.cli.progress import logging_monitor
from redthread.models.options import ModelOptions
from redthread.phrasing import counted, shortened


@click.command()
@run_argument
@model_options
def command(folder: Path, models: ModelOptions) -> None:
    """Have a model read the written scenes that lack a summary, for the briefs to come."""
    done = Project(folder).record(model=models, monitor=logging_monitor())
    say(f"Made records of {counted(len(done.scenes), 'scene')}.")
    if done.summarised < len(done.scenes):
        say("A model that has not passed the exam gives only quotes. Name a stronger --critic.")
    if done.failed:
        say(f"No record could be made of these scenes: {', '.join(map(str, done.failed))}")
    for finding in done.findings:
        say(f"Scene {finding.scene}: {finding.message} {shortened(finding.quote)}")
