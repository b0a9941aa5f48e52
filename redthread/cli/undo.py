from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import run_argument
from redthread.cli.output import say, say_kept, say_table


@click.command()
@run_argument
@click.option("--list", "listing", is_flag=True, help="Show what can be undone, newest first.")
def command(folder: Path, listing: bool) -> None:
    """Reverse the last command that changed RUN. Writing is undone a scene at a time."""
    if listing:
        say_table([(act.at, act.command) for act in Project(folder).undo_list()] or [["Nothing."]])
        return
    undone = Project(folder).undo()
    say(f"Undid: {undone.command}")
    say_kept(undone.kept)
