from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import json_option, run_argument
from redthread.cli.output import say, say_json
from redthread.phrasing import counted


@click.command()
@run_argument
@json_option
def command(folder: Path, as_json: bool) -> int:
    """Derive RUN's ledger and thread states from its records, and check every hash."""
    found = Project(folder).verify()
    if as_json:
        say_json(
            {"sound": found.sound, "problems": found.problems, "edited_scenes": found.edited_scenes}
        )
    elif found.problems:
        say("\n".join(f"Problem: {problem}" for problem in found.problems), colour="red")
    else:
        size = f"{counted(found.scenes, 'scene')} and {counted(found.facts, 'fact')}"
        say(f"Sound: {size}, and every hash matches.")
        for number in found.edited_scenes:
            say(f"Scene {number}'s file has been edited since it was committed.")
    return 0 if found.sound else 1
