from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import encoding_option, model_options, run_argument, text_or_file
from redthread.cli.output import say, say_kept
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.findings import show_conflicts
from redthread.cli.showing.plans import show_audit, show_difference
from redthread.editing.plan_changes import PlanChange
from redthread.models.options import ModelOptions
from redthread.store.plan_files import SCENE_WORDS

number_argument = click.argument("number", metavar="N", type=int)


def _show(folder: Path, change: PlanChange) -> int:
    say(change.summary)
    show_difference(change.before, change.plan)
    say_kept(change.kept)
    show_conflicts(folder, change.conflicts)
    if change.brought_findings or not change.audit.passes:
        show_audit(change.audit)
    return 0 if change.audit.passes else 1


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
    return _show(folder, Project(folder).scene_insert(number, summary, words=words))


@command.command()
@run_argument
@number_argument
@click.argument("to", metavar="M", type=int)
def move(folder: Path, number: int, to: int) -> int:
    """Move scene N, so that it becomes scene M."""
    return _show(folder, Project(folder).scene_move(number, to))


@command.command()
@run_argument
@number_argument
def cut(folder: Path, number: int) -> int:
    """Take scene N out of the book. Its prose is kept in RUN/set-aside."""
    return _show(folder, Project(folder).scene_cut(number))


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
    change = Project(folder).scene_replan(
        number, last, notes=notes, model=models, monitor=logging_monitor()
    )
    return _show(folder, change)


@command.command()
@run_argument
@click.option("--words", type=click.IntRange(100, 1_000_000), required=True, help="How many more.")
@click.option("--outline", metavar="FILE|TEXT", help="Your scenes for this stretch.")
@click.option("--ending", default="", help="How it ends.")
@click.option("--note", "notes", multiple=True, help="What the planner and the writer must heed.")
@encoding_option
@model_options
def extend(
    folder: Path,
    words: int,
    outline: str | None,
    ending: str,
    notes: tuple[str, ...],
    encoding: str | None,
    models: ModelOptions,
) -> int:
    """Plan more scenes after the last, as for an imported manuscript."""
    change = Project(folder).scene_extend(
        words,
        outline=outline and text_or_file(outline, "outline"),
        ending=ending,
        notes=notes,
        encoding=encoding,
        model=models,
        monitor=logging_monitor(),
    )
    return _show(folder, change)
