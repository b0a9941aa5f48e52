"""Review a manuscript or a run, and save the page."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from redthread.checking.opening import review_paths, run_among
from redthread.checking.review import Review
from redthread.manuscript.reading import Hints
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.outputs import write_output
from redthread_core import InputError


@frozen
class Report:
    path: Path
    review: Review
    #: Where the file that was there is kept, unless it was an untouched report.
    kept: Path | None


def save_report(
    paths: Sequence[Path], target: Path, hints: Hints, options: ModelOptions, monitor: Monitor
) -> Report:
    from redthread.checking.report.page import render

    if target.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"the report is a web page, so end {target.name} with .html.")
    if run := run_among(paths):
        run.require_outside(target)
    review = review_paths(paths, hints, options, monitor)
    return Report(
        target, review, write_output(target, render(review, run), run.path if run else None)
    )
