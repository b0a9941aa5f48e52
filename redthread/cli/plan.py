from __future__ import annotations

import os
import re
import secrets
from pathlib import Path

import click

from redthread.calls.options import ModelOptions
from redthread.cli.audit import show_audit
from redthread.cli.options import PATH, model_options, stacked
from redthread.cli.output import log, say
from redthread.language import guess_language
from redthread.manuscript.decoding import read_text
from redthread.planning.asking import Planner
from redthread.planning.planner import make_plan
from redthread.run.folder import Run, is_run
from redthread.run.settings import FORMAT, Settings
from redthread.studio import Studio, open_studio
from redthread_core import InputError, Story, Voice, count_words
from redthread_core.storage import write_atomically

PREMISE_WORDS = 2000

planning_options = stacked(
    click.argument("premise"),
    click.option("--out", "folder", metavar="RUN", type=PATH, required=True, help="A new folder."),
    click.option("--words", type=click.IntRange(100, 1_000_000), required=True, help="The length."),
    click.option("--seed", type=int, help="Random unless given; it is kept in the settings."),
)


def read_premise(argument: str) -> str:
    if os.path.isfile(argument):
        argument = read_text(Path(argument))
    elif os.path.isdir(argument) or re.fullmatch(r"\S+\.(txt|md|docx|rtf)", argument):
        raise InputError(
            f"there is no file {argument}. Give a premise file, or the premise in quotes."
        )
    if not 0 < count_words(argument) <= PREMISE_WORDS:
        raise InputError(f"the premise must have from 1 to {PREMISE_WORDS:,} words.")
    return argument.strip()


def start_or_resume(folder: Path, premise: str, words: int, seed: int | None) -> Run:
    """A new run, or the one that this same command began earlier."""
    saved = folder / "premise.txt"
    if not is_run(folder):
        seed = secrets.randbelow(10**6) if seed is None else seed
        Run.create(folder, Settings(FORMAT, seed=seed, words=words))
    run = Run(folder)
    if not saved.exists() and not run.planned:
        write_atomically(saved, premise)
    same_premise = saved.exists() and read_text(saved).split() == premise.split()
    if not same_premise or run.settings.words != words or seed not in (None, run.settings.seed):
        raise InputError(
            f"{folder} holds a run with another premise, length or seed. "
            f"Choose another --out, or go on with `redthread write {folder}`."
        )
    return run


def plan_run(studio: Studio, premise: str) -> None:
    run, story = studio.run, Story(premise, voice=Voice(language=guess_language(premise)))
    planner = Planner(studio.writer, run.settings.seed)
    run.lay_down(make_plan(planner, story, run.settings.words, studio.runner, log))


@click.command()
@planning_options
@model_options
def command(premise: str, folder: Path, words: int, seed: int | None, models: ModelOptions) -> int:
    """Turn PREMISE, a text or a file, into a story and a plan. Run it again to resume."""
    premise = read_premise(premise)
    run = start_or_resume(folder, premise, words, seed)
    if run.planned:
        raise InputError(f"{folder} is already planned. Go on with `redthread write {folder}`.")
    with run.locked(), open_studio(run, models, log) as studio:
        plan_run(studio, premise)
        verdict = studio.runner.audit(run.book.plan)
        show_audit(verdict, studio.runner.registry)
    say(f"Planned {len(run.book.plan.scenes)} scenes in {folder}. Next: redthread write {folder}")
    return 0 if verdict.passes else 1
