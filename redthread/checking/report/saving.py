"""Review a manuscript or a run, and save the page or the marked copy."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from redthread.checking.focus import Focus
from redthread.checking.opening import review_paths, run_among
from redthread.checking.review import Review
from redthread.events import Working
from redthread.manuscript.reading import Hints
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.outputs import write_output
from redthread_core import InputError

if TYPE_CHECKING:
    from redthread.store.run import Run


@frozen
class Report:
    path: Path
    review: Review
    #: Where the file that was there is kept, unless it was an untouched report.
    kept: Path | None


def save_report(
    paths: Sequence[Path],
    target: Path,
    hints: Hints,
    options: ModelOptions,
    monitor: Monitor,
    focus: Focus,
) -> Report:
    in_word = target.suffix.lower() == ".docx"
    if not in_word and target.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            f"end {target.name} with .html for a web page, or with .docx for comments in Word."
        )
    run = require_apart(target, [*paths, *filter(None, [focus.against])])
    review = review_paths(paths, hints, options, monitor, focus)
    monitor.emit(Working(f"writing {target.name}"))
    if in_word:
        from redthread.checking.report.marking import marked_docx

        content: str | bytes = marked_docx(review, paths)
    else:
        from redthread.checking.report.page import render

        content = render(review, run)
    return Report(target, review, write_output(target, content, run.path if run else None))


def require_apart(target: Path, paths: Sequence[Path]) -> Run | None:
    """An output must not replace the manuscript, nor be read as a chapter of it next time."""
    if run := run_among(paths[:1]):
        run.require_outside(target)
        return run
    for path in filter(Path.exists, paths):
        if target.exists() and target.samefile(path):
            raise InputError(f"{target} is the manuscript itself. Give --out another name.")
        inside = path.is_dir() and target.resolve().is_relative_to(path.resolve())
        if inside and target.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"{target} would be read as a chapter of {path}. Give an --out outside that folder."
            )
    return None
