from __future__ import annotations

from pathlib import Path

import click
from attrs import evolve

from redthread.cli.options import json_option, run_argument, scene_option
from redthread.cli.output import say, say_json, warn
from redthread.plugin_sets import load_registry
from redthread.run.folder import Run
from redthread.writing.amendments import amended
from redthread.writing.briefing import brief_for
from redthread.writing.drafter import pieces
from redthread.writing.tuning import tune
from redthread_core import Text


@click.command()
@run_argument
@scene_option
@json_option
def command(folder: Path, number: int, as_json: bool) -> None:
    """Print what `write` sends for a scene: the system prompt, then the request."""
    run = Run(folder)
    scene = run.book.scene(run.scene_number(number), Text(""))
    if not scene.spec.locked:
        scene = evolve(scene, planned=scene.plan.replacing(number, amended(scene)[0]))
    tuning = tune(run.settings)
    brief = brief_for(run.book, scene, tuning, load_registry(run))
    brief = evolve(brief, prompt=pieces(brief, tuning)[0].prompt)
    if (gap := run.book.gap()) and gap < number:
        warn(f"Scene {gap} is not written yet, so this brief lacks what it will establish.")
    if as_json:
        say_json({"system": brief.system, "prompt": brief.prompt, "estimated_tokens": brief.tokens})
    else:
        say(f"{brief.system}\n\n{brief.prompt}")
