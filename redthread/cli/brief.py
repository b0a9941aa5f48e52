from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.options import json_option, run_argument, scene_option
from redthread.cli.output import say, say_json, warn
from redthread.run.folder import Run
from redthread.writing.briefing import preview


@click.command()
@run_argument
@scene_option
@json_option
def command(folder: Path, number: int, as_json: bool) -> None:
    """Print what `write` sends for a scene: the system prompt, then the request."""
    run = Run(folder)
    _, brief = preview(run, number)
    if (gap := run.book.gap()) and gap < number:
        warn(f"Scene {gap} is not written yet, so this brief lacks what it will establish.")
    if as_json:
        say_json({"system": brief.system, "prompt": brief.prompt, "estimated_tokens": brief.tokens})
    else:
        say(f"{brief.system}\n\n{brief.prompt}")
