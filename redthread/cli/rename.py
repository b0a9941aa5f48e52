from __future__ import annotations

from itertools import groupby
from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import run_argument
from redthread.cli.output import agrees, say
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.findings import show_conflicts
from redthread.editing.renaming import RenamePreview
from redthread.phrasing import counted, shortened


def _show(preview: RenamePreview) -> None:
    for was, now in preview.forms.items():
        say(f"{was} -> {now}", bold=True)
    for where, group in groupby(preview.uses, key=lambda use: use.where):
        uses = list(group)
        say(f"  {where}, {counted(sum(use.new is not None for use in uses), 'change')}")
        for use in uses:
            change = use.old if use.new is None else f"{use.old} -> {use.new}"
            label = "left, as an ordinary word: " if use.new is None else ""
            say(f"    {label}…{shortened(f'{use.before}[{change}]{use.after}')}…")
    say(f"  ledger, {counted(preview.facts, 'fact')}")


@click.command()
@run_argument
@click.argument("old")
@click.argument("new")
@click.option("--yes", "-y", is_flag=True, help="Make the change without asking.")
def command(folder: Path, old: str, new: str, yes: bool) -> None:
    """Rename a character in the story, the plan, the ledger and the prose, after a preview."""

    def confirm(preview: RenamePreview) -> bool:
        _show(preview)
        return yes or agrees("Rename?")

    renamed = Project(folder).rename(old, new, confirm=confirm, monitor=logging_monitor())
    if not renamed.done:
        say("That was a preview, and nothing has changed. Add --yes to rename.")
        return
    say(f"Renamed. `redthread undo {folder}` takes it back.")
    if left := sum(use.new is None for use in renamed.preview.uses):
        say(f"{counted(left, 'use')} left, as listed above. If one is the name, edit it and sync.")
    show_conflicts(folder, renamed.conflicts)
