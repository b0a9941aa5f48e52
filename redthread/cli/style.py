from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from redthread.api.manuscripts import style
from redthread.cli.full_speed import at_full_speed
from redthread.cli.options import PATH, json_option, reading_options
from redthread.cli.output import kept_lines, log, say, say_json
from redthread.cli.progress import logging_monitor


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--out", "target", metavar="FILE", type=PATH, help="Write it as .docx or .md.")
@reading_options
@json_option
def command(
    paths: Sequence[Path],
    target: Path | None,
    encoding: str | None,
    headings: tuple[str, ...],
    as_json: bool,
) -> None:
    """Give a book's style sheet: its spellings, hyphens, capitals, numbers, marks and names."""
    with at_full_speed():
        sheet = style(
            *paths, out=target, encoding=encoding, headings=headings, monitor=logging_monitor()
        )
    if as_json:
        say_json(sheet.as_json())
    elif not target:
        say(f"Style sheet: {sheet.title}", bold=True)
        for heading, lines in sheet.sections():
            say(f"\n{heading}", bold=True)
            for line in lines:
                say(f"  {line}")
    for line in (*kept_lines(sheet.kept), f"The style sheet is in {target}") if target else ():
        (log if as_json else say)(line)
