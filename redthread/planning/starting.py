"""Start a run from a premise, or go on with planning that was interrupted."""

from __future__ import annotations

import json
import secrets
from pathlib import Path

from attrs import frozen

from redthread.checking.audit import Audit, audit_plan
from redthread.checking.connected import ConnectedRun, connect_run
from redthread.memory.ledger import pin_entry
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.planning.asking import Planner
from redthread.planning.author_input import AuthorInput
from redthread.planning.outlined import require_room
from redthread.planning.planner import make_plan
from redthread.store.run import Run, is_run
from redthread.store.settings import FORMAT, Settings
from redthread_core import InputError, Plan
from redthread_core.book import PIN
from redthread_core.records import to_data
from redthread_core.storage import write_atomically

BOOK_WORDS = range(100, 1_000_001)


@frozen
class Planned:
    plan: Plan
    audit: Audit
    #: How many facts came over from an earlier book.
    carried_facts: int


def plan_run(
    folder: Path,
    author_input: AuthorInput,
    words: int,
    seed: int | None,
    options: ModelOptions,
    monitor: Monitor,
) -> Planned:
    run = start_or_resume(folder, author_input, words, seed)
    with run.locked():
        if run.planned:
            raise InputError(f"{folder} is already planned. Go on with `redthread write {folder}`.")
        with connect_run(run, options, monitor) as connected:
            plan_and_store(connected, author_input)
            audit = audit_plan(run.book.plan, connected.runner)
    return Planned(run.book.plan, audit, len(author_input.facts))


def require_length(author_input: AuthorInput, words: int) -> None:
    if words not in BOOK_WORDS:
        raise InputError(f"ask for {BOOK_WORDS[0]} to {BOOK_WORDS[-1]:,} words, not {words!r}.")
    require_room(author_input.outline, words)


def start_or_resume(folder: Path, author_input: AuthorInput, words: int, seed: int | None) -> Run:
    """A new run, or the one that this same command began earlier."""
    require_length(author_input, words)
    saved, given = folder / "given.json", json.dumps(to_data(author_input), indent=1)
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


def plan_and_store(connected: ConnectedRun, author_input: AuthorInput) -> None:
    run = connected.run
    planner = Planner(connected.writer, connected.runner, connected.monitor, run.settings.seed)
    plan = make_plan(planner, author_input, run.settings.words)
    for fact in author_input.facts[len(run.journal.entries) :]:
        run.journal.append(PIN, pin_entry("", fact))
    run.lay_down(plan)
