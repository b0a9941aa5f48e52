from __future__ import annotations

from pathlib import Path

import click

from redthread.api.manuscripts import waive
from redthread.cli.options import PATH, reader_options, reading_options
from redthread.cli.output import say
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.runs import show_release
from redthread.models.options import ModelOptions
from redthread.phrasing import counted, shortened


@click.command()
@click.argument("path", type=PATH)
@click.argument("wanted", metavar="[ID]...", nargs=-1)
@click.option("--kind", "kinds", metavar="KIND", multiple=True, help="Every finding of this kind.")
@click.option(
    "--phrase", "phrases", metavar="WORDS", multiple=True, help="Every finding at these words."
)
@click.option("--reason", required=True, help="Why it is not a fault. It is kept with the waiver.")
@reading_options
@reader_options
def command(
    path: Path,
    wanted: tuple[str, ...],
    kinds: tuple[str, ...],
    phrases: tuple[str, ...],
    reason: str,
    no_model: bool,
    encoding: str | None,
    headings: tuple[str, ...],
    models: ModelOptions,
) -> int:
    """Dismiss the findings that `check` or `status` shows with these IDs.

    With no ID, kind or phrase, waive all that holds a run's scene, and commit its best draft.
    """
    waived = waive(
        path,
        wanted,
        reason=reason,
        kinds=kinds,
        phrases=phrases,
        use_model=not no_model,
        encoding=encoding,
        headings=headings,
        model=models,
        monitor=logging_monitor(),
    )
    for waiver in waived.waivers:
        place = shortened(waiver.about or waiver.quote, 60)
        where = "throughout" if waiver.throughout and not place else f"at {place!r}"
        say(f"Waived {waiver.kind} {where}, in {waived.file or 'the journal'}.")
    if not waived.release:
        say(f"That dismisses {counted(waived.findings, 'finding')}.")
        return 0
    show_release(path, waived.release)
    return int(bool(waived.release.still_held))
