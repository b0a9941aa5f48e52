from __future__ import annotations

from pathlib import Path

import click

from redthread.api.manuscripts import waive
from redthread.cli.options import PATH, reader_options, reading_options
from redthread.cli.output import say
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.runs import show_release
from redthread.models.options import ModelOptions
from redthread.phrasing import shortened


@click.command()
@click.argument("path", type=PATH)
@click.argument("wanted", metavar="[ID]", default="")
@click.option("--reason", required=True, help="Why it is not a fault. It is kept with the waiver.")
@reading_options
@reader_options
def command(
    path: Path,
    wanted: str,
    reason: str,
    no_model: bool,
    encoding: str | None,
    headings: tuple[str, ...],
    models: ModelOptions,
) -> int:
    """Dismiss the finding that `check` or `status` shows with this ID.

    With no ID, waive everything that holds a run's scene, and commit its best draft.
    """
    waived = waive(
        path,
        wanted,
        reason=reason,
        use_model=not no_model,
        encoding=encoding,
        headings=headings,
        model=models,
        monitor=logging_monitor(),
    )
    for waiver in waived.waivers:
        place = shortened(waiver.about or waiver.quote, 60)
        say(f"Waived {waiver.kind} at {place!r}, in {waived.file or 'the journal'}.")
    if waived.release:
        show_release(path, waived.release)
    return int(bool(waived.release and waived.release.still_held))
