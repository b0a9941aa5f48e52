from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.options import json_option, run_argument
from redthread.cli.output import say, say_json
from redthread.planning.outline import outline_lines, scene_lines
from redthread.run.folder import Run
from redthread_core import Plan
from redthread_core.records import to_data


def show_difference(old: Plan, new: Plan) -> None:
    for number, spec in enumerate(new.scenes, 1):
        was = scene_lines(old.scenes[old.numbers[spec.id] - 1]) if spec.id in old.numbers else []
        if was != (now := scene_lines(spec)):
            say(f"Scene {number}", bold=True)
            for sign, colour, lines, others in (("-", "red", was, now), ("+", "green", now, was)):
                for line in (line for line in lines if line not in others):
                    say(f"  {sign} {line.removeprefix('- ')}", colour=colour)


@click.command()
@run_argument
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Print RUN's plan as an outline. To change it, use `scene`, or edit RUN/plan.toml."""
    book = Run(folder).book
    if as_json:
        scenes = [to_data(spec) | {"written": spec.id in book.commits} for spec in book.plan.scenes]
        say_json({"title": book.plan.story.title, "scenes": scenes})
    else:
        say("\n".join(outline_lines(book)))
