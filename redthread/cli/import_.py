from __future__ import annotations

import secrets
from pathlib import Path

import click

from redthread.calls.options import ModelOptions
from redthread.cli.findings import show_refusal
from redthread.cli.given import text_or_file, within_limit
from redthread.cli.options import PATH, model_options
from redthread.cli.output import counted, log, say
from redthread.manuscript.reading import read_manuscript
from redthread.run.folder import Run, is_run
from redthread.run.settings import FORMAT, Settings
from redthread.steering import importing
from redthread.studio import open_desk
from redthread_core import InputError


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--out", "folder", metavar="RUN", type=PATH, required=True, help="New, or planned.")
@click.option("--premise", metavar="FILE|TEXT", help="What the book is about, for a new run.")
@model_options
def command(
    paths: tuple[Path, ...], folder: Path, premise: str | None, models: ModelOptions
) -> int:
    """Make a manuscript into a run that can be continued. The source is only read.

    In a run that is already planned, it fills the unwritten scenes in order.
    A model reads it only if one is named here.
    """
    for path in paths:
        if is_run(path) or folder.resolve().is_relative_to(path.resolve()):
            raise InputError(
                f"{path} is a run, or would hold this one. Name the manuscript's files, and an "
                "--out elsewhere."
            )
    manuscript = read_manuscript(paths)
    sections = importing.scenes_of(manuscript)
    about = within_limit(text_or_file(premise, "premise"), "premise") if premise else ""
    run = (
        Run(folder)
        if is_run(folder)
        else Run.create(folder, Settings(FORMAT, seed=secrets.randbelow(10**6)))
    )
    with run.locked():
        if not run.planned:
            run.lay_down(importing.plan_of(manuscript.title, sections, about))
        run.copy.require_synced()
        if about and run.book.plan.story.premise != about:
            raise InputError(
                f"{folder} is already planned, and its story is yours. Set `premise` in "
                f"{folder / 'story.toml'}."
            )
        with (
            open_desk(run, models if models.model or models.critic else None, log) as desk,
            run.journal.acting("import"),
        ):
            outcomes = list(importing.take_in(run, desk, sections))
        run.copy.refresh()
    taken = [candidate for _, candidate in outcomes if candidate.passes]
    facts = sum(len(candidate.verdict.facts) for candidate in taken)
    say(f"Imported {counted(len(taken), 'scene')} and {counted(facts, 'fact')} into {folder}.")
    if len(taken) < len(outcomes):
        say(f"Scene {outcomes[-1][0]} could not be judged. Mend the cause, and run this again:")
        show_refusal(outcomes[-1][1].verdict)
        return 1
    names = ", ".join(character.name for character in run.book.plan.story.cast)
    say(f"The cast, which you can correct in {folder / 'story.toml'}: {names or 'nobody'}")
    onward = f"write {folder}" if run.book.gap() else f"scene extend {folder} --words N"
    say(f"To go on: redthread {onward}")
    return 0
