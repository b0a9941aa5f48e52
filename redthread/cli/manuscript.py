from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import PATH, run_argument
from redthread.cli.output import say, say_kept
from redthread.cli.showing.runs import warn_of_unsynced


@click.command()
@run_argument
@click.option("--out", "target", metavar="FILE", type=PATH, required=True)
def command(folder: Path, target: Path) -> None:
    """Export RUN as a book. Scenes that are not written are marked."""
    export = Project(folder).manuscript(target)
    warn_of_unsynced(folder, export.unsynced)
    say_kept([export.kept])
    say(f"The book is in {export.path}")
