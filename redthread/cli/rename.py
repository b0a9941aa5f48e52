from __future__ import annotations

import sys
from pathlib import Path

import click

from redthread.cli.findings import show_conflicts
from redthread.cli.options import run_argument
from redthread.cli.output import counted, log, say, shortened
from redthread.manuscript.decoding import read_text
from redthread.run.folder import Run
from redthread.run.plan_files import PLAN, STORY
from redthread.steering.renaming import Renaming, rename, renaming
from redthread.studio import open_desk

#: The preview shows this many characters on either side of a name.
AROUND = 30


def _preview(run: Run, change: Renaming) -> None:
    for was, now in change.forms.items():
        say(f"{was} -> {now}", bold=True)
    texts = {name: read_text(run.path / name) for name in (STORY, PLAN)}
    texts |= {
        f"scene {number}": run.book.text(commit).raw for number, commit in run.book.committed()
    }
    for where, text in texts.items():
        sightings = list(change.sightings(text))
        changed = [pair for pair in sightings if pair[1] is not None]
        for found, new in (*changed[:1], *(pair for pair in sightings if pair[1] is None)):
            before, after = (
                text[max(0, found.start() - AROUND) : found.start()],
                text[found.end() :][:AROUND],
            )
            before, after = change.text(before), change.text(after)
            what = "left, as an ordinary word" if new is None else counted(len(changed), "change")
            say(f"  {where}, {what}: …{shortened(f'{before}[{new or found[0]}]{after}')}…")
    facts = sum(change.value(fact) != fact for fact in run.book.ledger())
    say(f"  ledger, {counted(facts, 'fact')}")


@click.command()
@run_argument
@click.argument("old")
@click.argument("new")
@click.option("--yes", "-y", is_flag=True, help="Make the change without asking.")
def command(folder: Path, old: str, new: str, yes: bool) -> None:
    """Rename a character in the story, the plan, the ledger and the prose, after a preview."""
    run = Run(folder)
    with run.changing(f"rename {old} {new}"):
        prose = "\n".join(run.book.text(commit).raw for _, commit in run.book.committed())
        change = renaming(run.book.plan.story, old, new, prose)
        _preview(run, change)
        if not (yes or (sys.stdin.isatty() and click.confirm("Rename?", err=True))):
            say("That was a preview, and nothing has changed. Add --yes to rename.")
            return
        with open_desk(run, None, log) as desk:
            rename(run, desk, change)
            run.copy.refresh()
            say(f"Renamed. `redthread undo {folder}` takes it back.")
            show_conflicts(run, desk.runner, 0)
