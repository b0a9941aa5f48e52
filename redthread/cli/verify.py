from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.options import json_option, run_argument
from redthread.cli.output import counted, say, say_json
from redthread.run.folder import Run
from redthread.run.verification import problems


@click.command()
@run_argument
@json_option
def command(folder: Path, as_json: bool) -> int:
    """Derive RUN's ledger and thread states from its records, and check every hash."""
    run = Run(folder)
    found = list(problems(run))
    edited = [] if found else [edit.number for edit in run.copy.edits()]
    if as_json:
        say_json({"sound": not found, "problems": found, "edited_scenes": edited})
    elif found:
        say("\n".join(f"Problem: {problem}" for problem in found), colour="red")
    else:
        scenes, facts = len(list(run.book.committed())), len(list(run.book.ledger()))
        say(
            f"Sound: {counted(scenes, 'scene')} and {counted(facts, 'fact')}, and every hash "
            "matches."
        )
        for number in edited:
            say(f"Scene {number}'s file has been edited since it was committed.")
    return int(bool(found))
