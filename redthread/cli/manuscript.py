from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.findings import show_kept
from redthread.cli.options import PATH, run_argument
from redthread.cli.output import say
from redthread.cli.status import warn_of_edits
from redthread.run.exports import export_run
from redthread.run.folder import Run


@click.command()
@run_argument
@click.option("--out", "target", metavar="FILE", type=PATH, required=True)
def command(folder: Path, target: Path) -> None:
    """Export RUN as a book. Scenes that are not written are marked."""
    run = Run(folder)
    warn_of_edits(run)
    show_kept([export_run(run, target)])
    say(f"The book is in {target}")
