"""The author's changes to the plan: its scenes, and notes for the unwritten ones."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve, field, frozen

from redthread.checking.audit import Audit, audit_plan
from redthread.checking.conflicts import Conflicts, find_conflicts
from redthread.checking.connected import connect_run
from redthread.memory.people import mentioned
from redthread.memory.wording import says, sentences
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.phrasing import shortened
from redthread.planning import arranging
from redthread.planning.author_input import AuthorInput
from redthread.planning.material import TextOrFile, outline_from, text_of, texts_of, within_limit
from redthread.planning.replanning import (
    ask_for_more,
    ask_for_scenes_again,
    ask_in_light_of,
    open_scenes,
)
from redthread.planning.starting import require_length
from redthread.store.plan_files import SCENE_WORDS
from redthread.store.plugin_sets import load_registry
from redthread.store.revisions import revise
from redthread.store.run import Run
from redthread_core import InputError, Plan, Text
from redthread_core.book import Book
from redthread_core.runner import Runner


@frozen
class PlanChange:
    #: What was done, as the journal records it.
    summary: str
    before: Plan
    plan: Plan
    audit: Audit
    #: Whether the audit finds anything that it did not before.
    brought_findings: bool
    #: Where the prose of a scene that was cut is kept.
    kept: tuple[Path, ...]
    conflicts: Conflicts = field(factory=Conflicts)


@frozen
class Noted:
    note: str
    before: Plan
    plan: Plan
    replanned: tuple[int, ...]
    #: How many unwritten scenes were left alone because they are locked.
    locked: int
    #: What is still due for the people in the note and was not planned again, as (where, what).
    untouched: tuple[tuple[str, str], ...]


def insert_scene(run: Run, number: int, summary: str, words: int | None) -> PlanChange:
    summary = " ".join(within_limit(summary, "summary").split())
    if words is not None and words not in SCENE_WORDS:
        raise InputError(f"a scene takes from {SCENE_WORDS[0]} to {SCENE_WORDS[-1]:,} words.")
    with run.changing(f"scene insert {number}"):
        plan = run.book.plan
        if number != len(plan.scenes) + 1:
            run.scene_number(number)
        scene_id = next(arranging.fresh_ids({*plan.numbers, *run.book.versions}))
        plan = arranging.inserted(plan, number, scene_id, summary, words)
        return _put_in_force(run, plan, f"Inserted scene {number}.")


def move_scene(run: Run, number: int, to: int) -> PlanChange:
    with run.changing(f"scene move {number} {to}"):
        plan = arranging.moved(run.book.plan, run.scene_number(number), run.scene_number(to))
        return _put_in_force(run, plan, f"Scene {number} is now scene {to}.")


def cut_scene(run: Run, number: int) -> PlanChange:
    with run.changing(f"scene cut {number}"):
        plan = arranging.cut(run.book.plan, run.scene_number(number))
        return _put_in_force(run, plan, f"Cut scene {number}.")


def replan_scenes(
    run: Run,
    first: int,
    last: int | None,
    notes: Sequence[str],
    options: ModelOptions,
    monitor: Monitor,
) -> PlanChange:
    last, notes = first if last is None else last, texts_of(notes)
    with run.changing(f"scene replan {first} {last}"):
        numbers = open_scenes(run, range(run.scene_number(first), run.scene_number(last) + 1))
        if not numbers:
            raise InputError(
                f"no scene from {first} to {last} is open. For a written scene use `rewrite`; "
                "for a locked one, edit it in plan.toml, or take out its `locked` line."
            )
        with connect_run(run, options, monitor) as connected:
            plan = ask_for_scenes_again(connected, run.book.plan, numbers, notes)
        listed = ", ".join(f"scene {number}" for number in numbers)
        return _put_in_force(run, plan, f"Planned again: {listed}.")


def extend_plan(
    run: Run,
    words: int,
    *,
    outline: TextOrFile | None,
    ending: str,
    notes: Sequence[str],
    encoding: str | None,
    options: ModelOptions,
    monitor: Monitor,
) -> PlanChange:
    read = outline_from(outline and text_of(outline, encoding))
    author_input = AuthorInput(
        "", notes=(*texts_of(notes), *read.notes), ending=ending, outline=read.scenes
    )
    require_length(author_input, words)
    with run.changing("scene extend"):
        if not run.book.plan.story.premise:
            monitor.notice(
                f"{run.path / 'story.toml'} has no premise; the writer does better with one"
            )
        with connect_run(run, options, monitor) as connected:
            plan = ask_for_more(connected, author_input, words)
        summary = f"Planned {words:,} more words. The last scene is planned as the book's ending."
        return _put_in_force(run, plan, summary)


def add_note(run: Run, note: str, options: ModelOptions, monitor: Monitor) -> Noted:
    note = " ".join(within_limit(note, "note").split())
    with run.changing(f"note {shortened(note, 60)!r}"):
        old = run.book.plan
        notes = tuple(dict.fromkeys((*old.story.notes, note)))
        within_limit(" ".join(notes), "notes together")
        banned = tuple(dict.fromkeys((*old.story.voice.banned, *_banned_by(note))))
        story = evolve(old.story, notes=notes, voice=evolve(old.story.voice, banned=banned))
        plan = Plan(story, old.scenes)
        if numbers := open_scenes(run, old.numbers.values()):
            with connect_run(run, options, monitor) as connected:
                plan = ask_in_light_of(connected, plan, numbers, note)
        revise(run, plan, f"note: {note}")
        locked = sum(spec.locked and spec.id not in run.book.commits for spec in old.scenes)
        return Noted(note, old, plan, tuple(numbers), locked, tuple(_untouched(run.book, note)))


def _banned_by(note: str) -> Iterator[str]:
    """The quoted words of a note such as: Never use "suddenly" or "very"."""
    for sentence in sentences(note):
        if says("banning", sentence):
            yield from filter(
                None, (said.text[1:-1].strip(" ,.") for said in Text(sentence).dialogue)
            )


def _untouched(book: Book, note: str) -> Iterator[tuple[str, str]]:
    story, states = book.plan.story, book.thread_states()
    due = {t.payoff: f"payoff of {t.id}" for t in story.threads if states[t.id] != t.states[-1]}
    for number, spec in enumerate(book.plan.scenes, 1):
        if spec.locked and spec.id not in book.commits:
            due[spec.summary] = f"scene {number}"
    people = set(mentioned(note, story))
    return ((where, line) for line, where in due.items() if people & set(mentioned(line, story)))


def _put_in_force(run: Run, plan: Plan, summary: str) -> PlanChange:
    book, runner = run.book, Runner(load_registry(run))
    old, order = book.plan, [commit.scene for _, commit in book.committed()]
    known = {(finding.kind, finding.about) for finding in runner.audit(old).findings}
    revise(run, plan, summary)
    kept = tuple(run.copy.refresh())
    reordered = order != [commit.scene for _, commit in book.committed()]
    audit = audit_plan(book.plan, runner)
    brought = any((finding.kind, finding.about) not in known for finding in audit.findings)
    conflicts = find_conflicts(book, runner) if reordered else Conflicts()
    return PlanChange(summary, old, plan, audit, brought, kept, conflicts)
