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
    """Print RUN's plan as Markdown. To change it, use `revise` or `scene`, or edit its files."""
    outline = Project(folder).outline()
    if as_json:
        scenes = [to_data(s) | {"written": s.id in outline.written} for s in outline.plan.scenes]
        story = outline.plan.story
        say_json({"title": story.title, "story": to_data(story), "scenes": scenes})
    else:
        say(outline.markdown)
