"""The operations that take a bare manuscript as well as a run."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from redthread.checking.bible import Bible, read_bible
from redthread.checking.opening import review_paths
from redthread.checking.report.saving import Report, save_report
from redthread.checking.review import Review
from redthread.manuscript.reading import Hints
from redthread.models.options import ModelOptions, options_of
from redthread.monitor import Monitor

if TYPE_CHECKING:
    from redthread.editing.waiving import Waived


def check(
    *paths: str | Path,
    encoding: str | None = None,
    headings: str | Sequence[str] = (),
    model: str | ModelOptions | None = None,
    monitor: Monitor | None = None,
) -> Review:
    """Run every check over files, a folder, a project or a run. A model is used only if named.

    `encoding` and `headings` overrule what is guessed of the files.
    """
    hints = Hints(encoding, headings)
    return review_paths([*map(Path, paths)], hints, options_of(model), monitor or Monitor())


def report(
    *paths: str | Path,
    out: str | Path,
    encoding: str | None = None,
    headings: str | Sequence[str] = (),
    model: str | ModelOptions | None = None,
    monitor: Monitor | None = None,
) -> Report:
    """Check, and write the findings as one self-contained web page."""
    return save_report(
        [*map(Path, paths)],
        Path(out),
        Hints(encoding, headings),
        options_of(model),
        monitor or Monitor(),
    )


def bible(
    *paths: str | Path,
    write: bool = False,
    encoding: str | None = None,
    headings: str | Sequence[str] = (),
    monitor: Monitor | None = None,
) -> Bible:
    """The people, places, things and times of a book. It needs no model.

    `write` puts the names in a file beside it, for the author to correct.
    """
    return read_bible([*map(Path, paths)], Hints(encoding, headings), write, monitor or Monitor())


def waive(
    path: str | Path,
    finding: str = "",
    *,
    reason: str,
    encoding: str | None = None,
    headings: str | Sequence[str] = (),
    model: str | ModelOptions | None = None,
    use_model: bool = True,
    monitor: Monitor | None = None,
) -> Waived:
    """Dismiss the finding with this id or, with no id, all that hold a run's scene."""
    from redthread.editing.waiving import waive_finding  # `check` starts faster without it

    return waive_finding(
        Path(path),
        finding,
        reason,
        hints=Hints(encoding, headings),
        use_model=use_model,
        options=options_of(model),
        monitor=monitor or Monitor(),
    )
