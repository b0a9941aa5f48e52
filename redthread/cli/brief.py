from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import json_option, run_argument, scene_option
from redthread.cli.output import say, say_json, warn


@click.command()
@run_argument
@scene_option
@json_option
def command(folder: Path, number: int, as_json: bool) -> None:
    """Print what `write` sends for a scene: the system prompt, then the request."""
    brief = Project(folder).brief(number)
    if brief.waits_for:
        warn(
            f"Scene {brief.waits_for} is not written yet, so this brief lacks what it establishes."
        )
    if as_json:
        say_json(
            {
                "system": brief.system,
                "prompt": brief.prompt,
                "estimated_tokens": brief.estimated_tokens,
            }
        )
    else:
        say(f"{brief.system}\n\n{brief.prompt}")
