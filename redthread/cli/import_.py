from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.full_speed import at_full_speed
from redthread.cli.options import PATH, model_options, reading_options, text_or_file
from redthread.cli.output import say
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.findings import show_refusal
from redthread.models.options import ModelOptions
from redthread.phrasing import counted


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--out", "folder", metavar="RUN", type=PATH, required=True, help="New, or planned.")
@click.option("--premise", metavar="FILE|TEXT", help="What the book is about, for a new run.")
@reading_options
@model_options
def command(
    paths: tuple[Path, ...],
    folder: Path,
    premise: str | None,
    encoding: str | None,
    headings: tuple[str, ...],
    models: ModelOptions,
) -> int:
    """Make a manuscript into a run that can be continued. The source is only read.

    In a run that is already planned, it fills the unwritten scenes in order.
    A model reads it only if one is named here.
    """
    with at_full_speed():
        imported = Project(folder).import_(
            *paths,
            premise=premise and text_or_file(premise, "premise"),
            encoding=encoding,
            headings=headings,
            model=models,
            monitor=logging_monitor(),
        )
    taken = f"{counted(imported.scenes, 'scene')} and {counted(imported.facts, 'fact')}"
    say(f"Imported {taken} into {folder}.")
    if imported.stopped_at:
        number, verdict = imported.stopped_at
        say(f"Scene {number} could not be judged. Mend the cause, and run this again:")
        show_refusal(verdict)
        return 1
    names = ", ".join(imported.cast) or "nobody"
    say(f"The cast, which you can correct in {folder / 'story.toml'}: {names}")
    onward = f"write {folder}" if imported.has_unwritten else f"scene extend {folder} --words N"
    say(f"To go on: redthread {onward}")
    return 0
