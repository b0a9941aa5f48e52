from __future__ import annotations

import json
import secrets
from pathlib import Path

import click

from redthread.cli.options import PATH, reading_options
from redthread.cli.output import say
from redthread.cli.progress import logging_monitor
from redthread.manuscript.reading import Hints
from redthread.studies.sheets import draw, key_path, sheet_of
from redthread.studies.specimens import read_group
from redthread_core import InputError
from redthread_core.records import to_data
from redthread_core.storage import write_atomically


@click.command()
@click.argument("first", type=PATH)
@click.argument("second", type=PATH)
@click.option("--out", "sheet", metavar="SHEET.md", type=PATH, required=True)
@click.option("--key", metavar="FILE", type=PATH, help="By default, SHEET.key.json.")
@click.option("-n", "--items", type=click.IntRange(1, 1000), default=20, show_default=True)
@click.option("--seed", type=int, help="Random unless given.")
@reading_options
def command(
    first: Path,
    second: Path,
    sheet: Path,
    key: Path | None,
    items: int,
    seed: int | None,
    encoding: str | None,
    headings: tuple[str, ...],
) -> None:
    """Pair passages from two books, or two folders of replicates, on a blind rating sheet."""
    key = key or key_path(sheet)
    if sheet.exists() or key.exists() or key.resolve() == sheet.resolve():
        raise InputError(f"{sheet} and {key} must be two new files: an old one may hold ratings.")
    groups = [
        read_group([path], Hints(encoding, headings), logging_monitor()) for path in (first, second)
    ]
    drawn = draw(
        groups, (str(first), str(second)), items, secrets.randbits(32) if seed is None else seed
    )
    write_atomically(key, json.dumps(to_data(drawn), indent=1))
    write_atomically(sheet, sheet_of(drawn))
    say(f"Give the rater {sheet}, and keep {key} from them. Then: redthread rate {sheet}")
