from __future__ import annotations

from pathlib import Path

import click

from redthread.checking.opening import open_review
from redthread.checking.waivers import add_waiver, finding_id, waiver_for, waiver_path
from redthread.cli.options import PATH
from redthread.cli.output import log, say, shortened
from redthread_core import InputError
from redthread_core.book import WAIVER
from redthread_core.records import to_data


@click.command()
@click.argument("path", type=PATH)
@click.argument("wanted", metavar="ID")
@click.option("--reason", required=True, help="Why it is not a fault. It is kept with the waiver.")
def command(path: Path, wanted: str, reason: str) -> None:
    """Dismiss the finding that `check PATH` shows with this ID."""
    if not reason.strip():
        raise InputError("a waiver needs a reason.")
    review, registry, run = open_review([path], log)
    finding = next(
        (f for f in review.findings if finding_id(f) == wanted.strip("[]").lower()), None
    )
    if finding is None:
        raise InputError(
            f"{path} has no finding {wanted!r}. `redthread check {path} --all` lists them."
        )
    waiver = waiver_for(finding, reason, tic="tic" in registry.kinds[finding.kind].tags)
    if run:
        with run.locked():
            scene_id = run.book.plan.scenes[finding.scene - 1].id
            run.book.record(WAIVER, {"scene": scene_id, "waiver": to_data(waiver)})
    else:
        add_waiver(path, waiver)
    kept_in = "the journal" if run else waiver_path(path)
    say(f"Waived {finding.kind} at {shortened(waiver.about or waiver.quote, 60)!r}, in {kept_in}.")
