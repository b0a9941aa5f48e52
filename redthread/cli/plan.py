from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import model_options
from redthread.cli.output import say
from redthread.cli.planning_options import planning_options
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.plans import show_audit
from redthread.models.options import ModelOptions
from redthread.phrasing import counted
from redthread.planning.document import section_lines
from redthread.planning.material import Material


@click.command()
@planning_options
@model_options
def command(
    premise: str | Path,
    material: Material,
    folder: Path,
    words: int,
    seed: int | None,
    models: ModelOptions,
) -> int:
    """Turn PREMISE, a text or a file, into a story and a plan. Run it again to resume.

    Whatever you supply is kept as it is; the planner only fills the gaps.
    """
    planned = Project(folder).plan(
        premise, words=words, seed=seed, model=models, monitor=logging_monitor(), **material
    )
    shown = section_lines(planned.plan, ("Synopsis", "What you asked for", "Cast", "Notes"))
    say("\n".join(shown).strip() + "\n")
    show_audit(planned.audit)
    scenes = counted(len(planned.plan.scenes), "scene")
    say(f"Planned {scenes} in {folder}. To change the story, use `revise`, or edit story.toml.")
    if planned.carried_facts:
        say(f"Facts carry over from the earlier book. Check them: redthread ledger {folder}")
    say(f"Read them with `redthread outline {folder}`, then: redthread write {folder}")
    return 0 if planned.audit.passes else 1
