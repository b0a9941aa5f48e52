from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from redthread.checking.opening import open_review
from redthread.cli.options import PATH, model_options
from redthread.cli.output import log, say
from redthread.report.page import render
from redthread_core import InputError
from redthread_core.storage import write_atomically

if TYPE_CHECKING:
    from redthread.calls.options import ModelOptions


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--out", "target", metavar="FILE.html", type=PATH, required=True)
@model_options
def command(paths: tuple[Path, ...], target: Path, models: ModelOptions) -> None:
    """Write one self-contained page about a manuscript or a run."""
    if target.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the report is a web page, so end {target.name} with .html.")
    review, registry, run = open_review(paths, log, models)
    write_atomically(target, render(review, registry, run))
    say(f"The report is in {target}")
