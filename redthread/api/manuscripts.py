"""The operations that take a bare manuscript as well as a run.

Each imports what it alone needs, so that `check` starts quickly.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from redthread.checking.focus import WHOLE, Focus
from redthread.checking.opening import review_paths
from redthread.checking.review import Review
from redthread.manuscript.reading import Hints
from redthread.models.options import ModelOptions, options_of
from redthread.monitor import Monitor

if TYPE_CHECKING:
    from redthread.checking.bible import Bible
    from redthread.checking.report.saving import Report
    from redthread.checking.style_sheet import StyleSheet
    from redthread.editing.waiving import Waived


def check(
    *paths: str | Path,
    encoding: str | None = None,
    headings: str | Sequence[str] = (),
    model: str | ModelOptions | None = None,
    monitor: Monitor | None = None,
    focus: Focus = WHOLE,
) -> Review:
    """Run every check over files, a folder, a project or a run. A model is used only if named.

    `encoding` and `headings` overrule what is guessed of the files. `focus` narrows the findings.
    """
    hints = Hints(encoding, headings)
    return review_paths([*map(Path, paths)], hints, options_of(model), monitor or Monitor(), focus)


def report(
    *paths: str | Path,
    out: str | Path,
    encoding: str | None = None,
    headings: str | Sequence[str] = (),
    model: str | ModelOptions | None = None,
    monitor: Monitor | None = None,
    focus: Focus = WHOLE,
) -> Report:
    """Check, and write the findings as one web page or, to a .docx, as comments in a copy."""
    from redthread.checking.report.saving import save_report

    return save_report(
        [*map(Path, paths)],
        Path(out),
        Hints(encoding, headings),
        options_of(model),
        monitor or Monitor(),
        focus,
    )


def style(
    *paths: str | Path,
    out: str | Path | None = None,
    encoding: str | None = None,
    headings: str | Sequence[str] = (),
    monitor: Monitor | None = None,
) -> StyleSheet:
    """The book's style sheet. `out` names a .docx or .md file to write it to."""
    from redthread.checking.style_sheet import read_style_sheet

    target, hints = Path(out) if out else None, Hints(encoding, headings)
    return read_style_sheet([*map(Path, paths)], target, hints, monitor or Monitor())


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
    from redthread.checking.bible import read_bible

    return read_bible([*map(Path, paths)], Hints(encoding, headings), write, monitor or Monitor())


def waive(
    path: str | Path,
    finding: str | Sequence[str] = "",
    *,
    reason: str,
    kinds: str | Sequence[str] = (),
    phrases: str | Sequence[str] = (),
    encoding: str | None = None,
    headings: str | Sequence[str] = (),
    model: str | ModelOptions | None = None,
    use_model: bool = True,
    monitor: Monitor | None = None,
) -> Waived:
    """Dismiss findings by id, kind or phrase or, with none given, all that hold a run's scene."""
    from redthread.editing.waiving import Wanted, waive_findings

    return waive_findings(
        Path(path),
        Wanted(finding, kinds, phrases),
        reason,
        hints=Hints(encoding, headings),
        use_model=use_model,
        options=options_of(model),
        monitor=monitor or Monitor(),
    )
