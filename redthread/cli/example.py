from __future__ import annotations

from pathlib import Path

import click

from redthread import resources
from redthread.cli.options import run_argument
from redthread.cli.output import say
from redthread.run.folder import Run
from redthread.run.plan_files import PLAN, STORY
from redthread.run.settings import FORMAT, Settings
from redthread_core.storage import write_atomically


@click.command()
@run_argument
def command(folder: Path) -> None:
    """Lay down the ten-scene reference plan in RUN. Needs no model."""
    Run.create(folder, Settings(FORMAT))
    for name in (STORY, PLAN):
        write_atomically(folder / name, (resources.FOLDER / "data" / "example" / name).read_bytes())
    say(f"The reference plan is in {folder}. Next: redthread write {folder}")
