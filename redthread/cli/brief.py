from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import json_option, run_argument, scene_option
from redthread.cli.output import say, say_json, warn
from redthread.phrasing import counted, shortened
from redthread.writing.briefing import BriefPreview


@click.command()
@run_argument
@scene_option
@json_option
def command(folder: Path, number: int, as_json: bool) -> None:
    """Print what `write` sends for a scene, and on stderr what went in and what was left out."""
    brief = Project(folder).brief(number)
    if brief.waits_for:
        warn(
            f"Scene {brief.waits_for} is not written yet, so this brief lacks what it establishes."
        )
    if as_json:
        say_json(
            {
                "system": brief.system,
                "prompt": brief.prompt,
                "estimated_tokens": brief.estimated_tokens,
                "budget": brief.budget,
                "included": brief.included,
                "left_out": [{"section": p.section, "text": p.text} for p in brief.left_out],
                "withheld": brief.withheld,
            }
        )
    else:
        say(f"{brief.system}\n\n{brief.prompt}")
        _account_for(brief, folder)


def _account_for(brief: BriefPreview, folder: Path) -> None:
    sections = ", ".join(f"{section} {tokens}" for section, tokens in brief.included.items())
    warn(f"About {brief.estimated_tokens:,} tokens, on a budget of {brief.budget:,}.")
    warn(f"From memory, in tokens: {sections or 'nothing'}.")
    for part in brief.left_out:
        warn(f"Left out for room ({part.section}): {shortened(part.text)}")
    if brief.withheld:
        warn(f"Withheld until their reveals: the secrets of {', '.join(brief.withheld)}.")
    if brief.unsummarised:
        warn(
            f"Told from the plan or from quotes, for want of a summary: "
            f"{counted(brief.unsummarised, 'scene')}. See `redthread record {folder}`."
        )
