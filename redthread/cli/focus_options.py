"""The options by which `check` and `report` narrow their findings."""

from __future__ import annotations

from functools import wraps
from pathlib import Path
from typing import Any

import click

from redthread.checking.focus import Focus
from redthread.cli.options import PATH, Command, stacked


def focus_options(function: Command) -> Command:
    """Add them, and pass them on as `focus`."""

    @stacked(
        click.option(
            "--new", is_flag=True, help="Only what the draft checked before did not have."
        ),
        click.option(
            "--chapter",
            metavar="N",
            multiple=True,
            help="Only this chapter, held against the whole: its number, or words of its heading.",
        ),
        click.option(
            "--against",
            metavar="BOOK",
            type=PATH,
            help="PATH is one chapter, new or revised; hold it against this whole book.",
        ),
        click.option(
            "--only",
            metavar="KIND",
            multiple=True,
            help="Only this kind, or a family: consistency, continuity, timeline or tics.",
        ),
    )
    @wraps(function)
    def with_focus(
        new: bool,
        chapter: tuple[str, ...],
        against: Path | None,
        only: tuple[str, ...],
        **rest: Any,
    ) -> Any:
        return function(focus=Focus(chapter, only, against, compare=True, new=new), **rest)

    return with_focus
