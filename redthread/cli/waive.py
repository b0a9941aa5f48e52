from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import click

from redthread.calls.options import ModelOptions
from redthread.checking.opening import open_review
from redthread.checking.waivers import add_waiver, finding_id, waiver_for, waiver_path
from redthread.cli.options import PATH, reader_options
from redthread.cli.output import log, say, shortened
from redthread.cli.sync import release
from redthread.run.folder import Run, is_run
from redthread.studio import open_desk
from redthread_core import Finding, InputError
from redthread_core.book import WAIVER
from redthread_core.records import to_data
from redthread_core.verdict import Waiver


def _record(run: Run, number: int, waiver: Waiver) -> None:
    scene_id = run.book.plan.scenes[number - 1].id
    run.book.record(WAIVER, {"scene": scene_id, "waiver": to_data(waiver)})


def _say_waived(waiver: Waiver, kept_in: object) -> None:
    say(f"Waived {waiver.kind} at {shortened(waiver.about or waiver.quote, 60)!r}, in {kept_in}.")


def _holding(run: Run, wanted: str) -> Sequence[Finding]:
    held = run.hold()
    blocking = held[1].best.verdict.blocking if held else ()
    return [finding for finding in blocking if wanted in ("", finding.kind, finding_id(finding))]


def _let_through(run: Run, wanted: str, reason: str, models: ModelOptions | None) -> int:
    with run.changing("waive"):
        if not (held := run.hold()) or not held[1].best.draft.text:
            raise InputError("the held scene has no draft to let through. Run `write` again.")
        with open_desk(run, models, log) as desk:
            for finding in _holding(run, wanted):
                _record(run, held[0], waiver := waiver_for(finding, reason, tic=False))
                _say_waived(waiver, "the journal")
            return 0 if release(run, desk, *held) else 1


@click.command()
@click.argument("path", type=PATH)
@click.argument("wanted", metavar="[ID]", default="")
@click.option("--reason", required=True, help="Why it is not a fault. It is kept with the waiver.")
@reader_options
def command(path: Path, wanted: str, reason: str, models: ModelOptions | None) -> int:
    """Dismiss the finding that `check` or `status` shows with this ID.

    With no ID, waive everything that holds a run's scene, and commit its best draft.
    """
    wanted = wanted.strip("[] ").lower()
    if not reason.strip():
        raise InputError("a waiver needs a reason.")
    if is_run(path) and _holding(Run(path), wanted):
        return _let_through(Run(path), wanted, reason, models)
    if not wanted:
        raise InputError(
            f"no finding holds a scene of {path}. Give an ID from `redthread check {path}`."
        )
    review, registry, run = open_review([path], log)
    finding = next((f for f in review.findings if finding_id(f) == wanted), None)
    if finding is None:
        raise InputError(
            f"{path} has no finding {wanted!r}. `redthread check {path} --all` lists them."
        )
    waiver = waiver_for(finding, reason, tic="tic" in registry.kinds[finding.kind].tags)
    if run:
        with run.locked(), run.journal.acting("waive"):
            _record(run, finding.scene, waiver)
    else:
        add_waiver(path, waiver)
    _say_waived(waiver, "the journal" if run else waiver_path(path))
    return 0
