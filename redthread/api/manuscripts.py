"""The operations that take a bare manuscript as well as a run."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from redthread.checking.opening import review_paths
from redthread.checking.report.saving import Report, save_report
from redthread.checking.review import Review
from redthread.models.options import ModelOptions, options_of
from redthread.monitor import Monitor

if TYPE_CHECKING:
    from redthread.editing.waiving import Waived


def check(
    *paths: str | Path, model: str | ModelOptions | None = None, monitor: Monitor | None = None
) -> Review:
    """Run every check over files, a folder or a run. A model is used only if one is named."""
    return review_paths([*map(Path, paths)], options_of(model), monitor or Monitor())


def report(
    *paths: str | Path,
    out: str | Path,
    model: str | ModelOptions | None = None,
    monitor: Monitor | None = None,
) -> Report:
    """Check, and write the findings as one self-contained web page."""
    return save_report([*map(Path, paths)], Path(out), options_of(model), monitor or Monitor())


def waive(
    path: str | Path,
    finding: str = "",
    *,
    reason: str,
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
        use_model=use_model,
        options=options_of(model),
        monitor=monitor or Monitor(),
    )
