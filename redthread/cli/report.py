from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from redthread.api.manuscripts import report
from redthread.cli.focus_options import focus_options
from redthread.cli.full_speed import at_full_speed
from redthread.cli.options import PATH, model_options, reading_options
from redthread.cli.output import say, say_kept
from redthread.cli.progress import logging_monitor

if TYPE_CHECKING:
    from redthread.checking.focus import Focus
    from redthread.models.options import ModelOptions


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option(
    "--out", "target", metavar="FILE", type=PATH, required=True, help="FILE.html or FILE.docx."
)
@focus_options
@reading_options
@model_options
def command(
    paths: tuple[Path, ...],
    target: Path,
    encoding: str | None,
    headings: tuple[str, ...],
    models: ModelOptions,
    focus: Focus,
) -> None:
    """Write the findings as one web page, or as comments in a copy for Word.

    Your own file is never changed.
    """
    with at_full_speed():
        saved = report(
            *paths,
            out=target,
            encoding=encoding,
            headings=headings,
            model=models,
            monitor=logging_monitor(),
            focus=focus,
        )
    say_kept([saved.kept])
    say(f"The report is in {saved.path}")
