from __future__ import annotations

from pathlib import Path

import click
from attrs import asdict
from attrs.filters import exclude

from redthread.api.project import Project
from redthread.cli.options import json_option, run_argument
from redthread.cli.output import say_json
from redthread.cli.showing.runs import show_status
from redthread.writing.status import RunStatus


def _as_json(status: RunStatus) -> dict[str, object]:
    record = asdict(status, filter=exclude("story", "hold", "writing", "unsynced"))
    edited = [edit.number for edit in status.unsynced.edited]
    return record | asdict(status.writing) | {"held": status.held, "edited_scenes": edited}


@click.command()
@run_argument
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Show RUN's progress, cost, repairs and threads, and why a scene is held."""
    status = Project(folder).status()
    if as_json:
        say_json(_as_json(status))
    else:
        show_status(folder, status)
