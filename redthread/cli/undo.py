from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.findings import show_kept
from redthread.cli.options import run_argument
from redthread.cli.output import say, say_table
from redthread.run.folder import Run
from redthread.steering.undoing import acts, undo_last


@click.command()
@run_argument
@click.option("--list", "listing", is_flag=True, help="Show what can be undone, newest first.")
def command(folder: Path, listing: bool) -> None:
    """Reverse the last command that changed RUN. Writing is undone a scene at a time."""
    run = Run(folder)
    if listing:
        say_table([(act[0].at, act[0].command) for act in reversed(acts(run))] or [["Nothing."]])
        return
    with run.changing("undo"):
        undone, kept = undo_last(run)
    say(f"Undid: {undone}")
    show_kept(kept)
