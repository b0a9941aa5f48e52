from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import drafts_option, model_options, run_argument, scene_option
from redthread.cli.output import say, say_kept
from redthread.cli.progress import logging_monitor
from redthread.cli.reviewing import ask_author
from redthread.cli.showing.findings import show_conflicts, show_refusal
from redthread.models.options import ModelOptions
from redthread.phrasing import counted


@click.command()
@run_argument
@scene_option
@click.option("--note", default="", help="What should be different this time.")
@click.option("--review", is_flag=True, help="Show the drafts, and wait for your choice.")
@drafts_option
@model_options
def command(
    folder: Path, number: int, note: str, review: bool, drafts: int | None, models: ModelOptions
) -> int:
    """Write one committed scene afresh, knowing only what the book knew before it."""
    rewritten = Project(folder).rewrite(
        number,
        note=note,
        drafts=drafts,
        review=ask_author if review else None,
        model=models,
        monitor=logging_monitor(),
    )
    if rewritten.refused:
        say(f"No new draft passed, so scene {number} stays as it was.", bold=True)
        show_refusal(rewritten.refused.verdict)
        say(f"The best is in {rewritten.refused.path}. Run this again for new drafts.")
        return 1
    if rewritten.committed:
        words = f"{rewritten.words} words"
        say(f"Scene {number} is rewritten, in {words}. `redthread undo {folder}` takes it back.")
        if rewritten.authored_sentences:
            yours = counted(rewritten.authored_sentences, "sentence")
            say(f"The old version held {yours} of yours.")
        if rewritten.saved_meanwhile:
            say("You saved its file meanwhile. Those edits are not in the new version.", bold=True)
        say_kept(rewritten.kept)
        show_conflicts(folder, rewritten.conflicts)
    return 0
