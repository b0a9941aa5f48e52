from __future__ import annotations

from pathlib import Path

import click
from attrs import evolve

from redthread.calls.options import ModelOptions
from redthread.cli.given import within_limit
from redthread.cli.options import model_options, run_argument
from redthread.cli.outline import show_difference
from redthread.cli.output import counted, log, say, shortened
from redthread.planning.scenes import mentioned
from redthread.run.folder import Run
from redthread.run.revisions import revise
from redthread.steering.replanning import open_scenes, replanned
from redthread.studio import open_studio
from redthread_core import Plan


def _show_untouched(run: Run, note: str) -> None:
    """What is still to come for the people in the note, and is not the planner's to change."""
    book, story = run.book, run.book.plan.story
    people, states = set(mentioned(note, story)), book.thread_states()
    due = [(f"payoff of {t.id}", t.payoff) for t in story.threads if states[t.id] != t.states[-1]]
    due += [
        (f"scene {number}", spec.summary)
        for number, spec in enumerate(book.plan.scenes, 1)
        if spec.locked and spec.id not in book.commits
    ]
    if bearing := {
        line: where for where, line in due if people.intersection(mentioned(line, story))
    }:
        say("These stand as they were. If the note rules one out, edit story.toml or plan.toml:")
        for line, where in bearing.items():
            say(f"  {where}: {shortened(line)}")


@click.command()
@run_argument
@click.argument("note")
@model_options
def command(folder: Path, note: str, models: ModelOptions) -> None:
    """Add NOTE to every brief from now on, and plan the unwritten scenes again in its light."""
    run, note = Run(folder), " ".join(within_limit(note, "note").split())
    with run.changing(f"note {shortened(note, 60)!r}"):
        old = run.book.plan
        notes = tuple(dict.fromkeys((*old.story.notes, note)))
        within_limit(" ".join(notes), "notes together")
        plan = Plan(evolve(old.story, notes=notes), old.scenes)
        if numbers := open_scenes(run, old.numbers.values()):
            with open_studio(run, models, log) as studio:
                plan = replanned(studio, plan, numbers, [note])
        revise(run, plan, f"note: {note}")
    say(f"+ note: {note}", colour="green")
    show_difference(old, plan)
    locked = sum(spec.locked and spec.id not in run.book.commits for spec in old.scenes)
    kept = f" {counted(locked, 'locked scene')} left alone." if locked else ""
    say(
        f"The note is in every brief from now on. {counted(len(numbers), 'scene')} planned "
        f"again.{kept}"
    )
    _show_untouched(run, note)
