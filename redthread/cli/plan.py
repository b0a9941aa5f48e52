from __future__ import annotations

import json
import secrets
from pathlib import Path

import click

from redthread.calls.options import ModelOptions
from redthread.cli.audit import show_audit
from redthread.cli.given import wishes_options
from redthread.cli.options import PATH, model_options, stacked
from redthread.cli.output import log, say
from redthread.planning.asking import Planner
from redthread.planning.outline import story_lines
from redthread.planning.outlined import require_room
from redthread.planning.planner import make_plan
from redthread.planning.wishes import Wishes
from redthread.run.folder import Run, is_run
from redthread.run.settings import FORMAT, Settings
from redthread.steering.corrections import pinning
from redthread.studio import Studio, open_studio
from redthread_core import InputError
from redthread_core.book import PIN
from redthread_core.records import to_data
from redthread_core.storage import write_atomically

planning_options = stacked(
    click.option("--out", "folder", metavar="RUN", type=PATH, required=True, help="A new folder."),
    click.option("--words", type=click.IntRange(100, 1_000_000), required=True, help="The length."),
    click.option("--seed", type=int, help="Random unless given; it is kept in the settings."),
    wishes_options,
)


def start_or_resume(folder: Path, wishes: Wishes, words: int, seed: int | None) -> Run:
    """A new run, or the one that this same command began earlier."""
    require_room(wishes.outline, words)
    saved, given = folder / "given.json", json.dumps(to_data(wishes), indent=1)
    if not is_run(folder):
        seed = secrets.randbelow(10**6) if seed is None else seed
        Run.create(folder, Settings(FORMAT, seed=seed, words=words))
    run = Run(folder)
    if not saved.exists() and not run.planned:
        write_atomically(saved, given)
    same = saved.exists() and saved.read_text("utf-8").split() == given.split()
    if not same or run.settings.words != words or seed not in (None, run.settings.seed):
        onward = f"go on with `redthread write {folder}`" if run.planned else "delete that folder"
        raise InputError(
            f"{folder} holds a run with another premise, outline, length or seed. "
            f"Choose another --out, or {onward}."
        )
    return run


def plan_run(studio: Studio, wishes: Wishes) -> None:
    run = studio.run
    planner = Planner(studio.writer, run.settings.seed)
    plan = make_plan(planner, wishes, run.settings.words, studio.runner, log)
    for fact in wishes.facts[len(run.journal.entries) :]:
        run.journal.append(PIN, pinning("", fact))
    run.lay_down(plan)


@click.command()
@planning_options
@model_options
def command(
    wishes: Wishes, folder: Path, words: int, seed: int | None, models: ModelOptions
) -> int:
    """Turn PREMISE, a text or a file, into a story and a plan. Run it again to resume.

    Whatever you supply is kept as it is; the planner only fills the gaps.
    """
    run = start_or_resume(folder, wishes, words, seed)
    if run.planned:
        raise InputError(f"{folder} is already planned. Go on with `redthread write {folder}`.")
    with run.locked(), open_studio(run, models, log) as studio:
        plan_run(studio, wishes)
        verdict = studio.runner.audit(run.book.plan)
        say("\n".join(story_lines(run.book.plan.story)).strip() + "\n")
        show_audit(verdict, studio.runner.registry)
    say(
        f"Planned {len(run.book.plan.scenes)} scenes in {folder}. Correct the cast or the notes in "
        "story.toml."
    )
    if wishes.facts:
        say(
            "Facts carry over from the earlier book. Look for stale ones: redthread ledger "
            f"{folder}"
        )
    say(f"Read them with `redthread outline {folder}`, then: redthread write {folder}")
    return 0 if verdict.passes else 1
