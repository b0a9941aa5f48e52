from __future__ import annotations

from pathlib import Path

import click

from redthread.calls.options import ModelOptions
from redthread.cli.audit import show_audit
from redthread.cli.findings import show_conflicts, show_kept
from redthread.cli.given import outline_from, within_limit
from redthread.cli.options import model_options, run_argument
from redthread.cli.outline import show_difference
from redthread.cli.output import log, say
from redthread.planning.outlined import require_room
from redthread.planning.wishes import Wishes
from redthread.plugin_sets import load_registry
from redthread.run.folder import Run
from redthread.run.plan_files import SCENE_WORDS
from redthread.run.revisions import revise
from redthread.steering import arranging, replanning
from redthread.studio import open_studio
from redthread_core import InputError, Plan
from redthread_core.runner import Runner

number_argument = click.argument("number", metavar="N", type=int)


def _put_in_force(run: Run, plan: Plan, done: str) -> int:
    old, runner = run.book.plan, Runner(load_registry(run))
    before = {(finding.kind, finding.about) for finding in runner.audit(old).findings}
    order = [commit.scene for _, commit in run.book.committed()]
    revise(run, plan, done)
    say(done)
    show_difference(old, plan)
    show_kept(run.copy.refresh())
    if order != [commit.scene for _, commit in run.book.committed()]:
        show_conflicts(run, runner, 0)
    audit = runner.audit(run.book.plan)
    if not audit.passes or any((f.kind, f.about) not in before for f in audit.findings):
        show_audit(audit, runner.registry)
    return 0 if audit.passes else 1


@click.group()
def command() -> None:
    """Change the plan. Scenes are counted from 1, and a written one keeps its prose."""


@command.command()
@run_argument
@number_argument
@click.argument("summary")
@click.option("--words", type=click.IntRange(SCENE_WORDS[0], SCENE_WORDS[-1]), help="Its length.")
def insert(folder: Path, number: int, summary: str, words: int | None) -> int:
    """Add a scene, which becomes scene N. SUMMARY says what happens in it."""
    run, summary = Run(folder), " ".join(within_limit(summary, "summary").split())
    with run.changing(f"scene insert {number}"):
        plan = run.book.plan
        if number != len(plan.scenes) + 1:
            run.scene_number(number)
        scene_id = next(arranging.fresh_ids({*plan.numbers, *run.book.versions}))
        return _put_in_force(
            run,
            arranging.inserted(plan, number, scene_id, summary, words),
            f"Inserted scene {number}.",
        )


@command.command()
@run_argument
@number_argument
@click.argument("to", metavar="M", type=int)
def move(folder: Path, number: int, to: int) -> int:
    """Move scene N, so that it becomes scene M."""
    run = Run(folder)
    with run.changing(f"scene move {number} {to}"):
        plan = arranging.moved(run.book.plan, run.scene_number(number), run.scene_number(to))
        return _put_in_force(run, plan, f"Scene {number} is now scene {to}.")


@command.command()
@run_argument
@number_argument
def cut(folder: Path, number: int) -> int:
    """Take scene N out of the book. Its prose is kept in RUN/set-aside."""
    run = Run(folder)
    with run.changing(f"scene cut {number}"):
        plan = arranging.cut(run.book.plan, run.scene_number(number))
        return _put_in_force(run, plan, f"Cut scene {number}.")


@command.command()
@run_argument
@number_argument
@click.argument("last", metavar="[M]", type=int, required=False)
@click.option("--note", "notes", multiple=True, help="What the planner should aim for.")
@model_options
def replan(
    folder: Path, number: int, last: int | None, notes: tuple[str, ...], models: ModelOptions
) -> int:
    """Plan scenes N to M again, passing over any that are written or locked."""
    run, last = Run(folder), number if last is None else last
    with run.changing(f"scene replan {number} {last}"):
        numbers = replanning.open_scenes(
            run, range(run.scene_number(number), run.scene_number(last) + 1)
        )
        if not numbers:
            raise InputError(
                f"no scene from {number} to {last} is open. For a written scene use `rewrite`; "
                "for a locked one, edit it in plan.toml, or take out its `locked` line."
            )
        with open_studio(run, models, log) as studio:
            plan = replanning.replanned(studio, run.book.plan, numbers, notes)
        return _put_in_force(
            run, plan, f"Planned again: {', '.join(f'scene {n}' for n in numbers)}."
        )


@command.command()
@run_argument
@click.option("--words", type=click.IntRange(100, 1_000_000), required=True, help="How many more.")
@click.option("--outline", metavar="FILE|TEXT", help="Your scenes for this stretch.")
@click.option("--ending", default="", help="How it ends.")
@click.option("--note", "notes", multiple=True, help="What the planner and the writer must heed.")
@model_options
def extend(
    folder: Path,
    words: int,
    outline: str | None,
    ending: str,
    notes: tuple[str, ...],
    models: ModelOptions,
) -> int:
    """Plan more scenes after the last, as for an imported manuscript."""
    run, given = Run(folder), outline_from(outline)
    require_room(given.scenes, words)
    wishes = Wishes("", notes=(*notes, *given.notes), ending=ending, outline=given.scenes)
    with run.changing("scene extend"):
        if not run.book.plan.story.premise:
            log(f"{folder / 'story.toml'} has no premise; the writer does better with one")
        with open_studio(run, models, log) as studio:
            plan = replanning.extended(studio, wishes, words)
        return _put_in_force(
            run,
            plan,
            f"Planned {words:,} more words. The last scene is planned as the book's ending.",
        )
