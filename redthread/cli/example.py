from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import run_argument
from redthread.cli.output import say


@click.command()
@run_argument
def command(folder: Path) -> None:
    """Lay down the ten-scene reference plan in RUN. Needs no model."""
    Project(folder).example()
    say(f"The reference plan is in {folder}. Next: redthread write {folder}")
