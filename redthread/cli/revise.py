from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import model_options, run_argument
from redthread.cli.output import agrees, say
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.plans import show_audit, show_difference
from redthread.editing.revising import RevisionPreview
from redthread.models.options import ModelOptions
from redthread.phrasing import counted
from redthread.resources import listed


def _show(preview: RevisionPreview) -> None:
    show_difference(preview.before, preview.plan)
    say(f"{counted(len(preview.replanned), 'scene')} planned again.")
    if preview.stuck:
        scenes = listed([f"scene {number}" for number in preview.stuck])
        say(f"Written or locked, and so left, though the change bears on them: {scenes}.")
    if preview.unmet:
        say(f"The model could not do this: {preview.unmet}")
    if preview.audit.findings:
        show_audit(preview.audit)


@click.command()
@run_argument
@click.argument("change")
@click.option("--yes", "-y", is_flag=True, help="Make the change without asking.")
@model_options
def command(folder: Path, change: str, yes: bool, models: ModelOptions) -> int:
    """Ask in words for a CHANGE to the story, and see what it would alter before you accept it."""

    def confirm(preview: RevisionPreview) -> bool:
        _show(preview)
        if preview.plan == preview.before:
            return False
        return yes or agrees("Accept?")

    revised = Project(folder).revise(
        change, confirm=confirm, model=models, monitor=logging_monitor()
    )
    if revised.done:
        say(f"Revised. `redthread undo {folder}` takes it back.")
    elif revised.preview.plan == revised.preview.before:
        say("Nothing would change. Word it otherwise, or use `redthread scene`.")
    else:
        say("That was a preview. Add --yes to accept exactly this, with no further call.")
    return 0 if not revised.done or revised.preview.audit.passes else 1
