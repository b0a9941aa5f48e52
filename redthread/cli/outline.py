from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import json_option, run_argument
from redthread.cli.output import say, say_json
from redthread_core.records import to_data


@click.command()
@run_argument
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Print RUN's plan as an outline. To change it, use `scene`, or edit RUN/plan.toml."""
    outline = Project(folder).outline()
    if as_json:
        scenes = [to_data(s) | {"written": s.id in outline.written} for s in outline.plan.scenes]
        say_json({"title": outline.plan.story.title, "scenes": scenes})
    else:
        say(outline.markdown)
