"""Give a character another name in the story, the plan, the ledger and the prose."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from attrs import evolve, field, frozen

from redthread.checking.conflicts import Conflicts, find_conflicts, judged_now
from redthread.checking.connected import open_pipeline
from redthread.decoding import read_text
from redthread.editing.name_change import NameChange, name_change
from redthread.events import SceneChecked
from redthread.memory.ledger import pin_entry
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.acts import all_or_nothing
from redthread.store.drafts import committed_draft, excusing
from redthread.store.plan_files import PLAN, STORY
from redthread.store.revisions import revise
from redthread.store.run import Run
from redthread_core import Fact
from redthread_core.attempt import Pipeline
from redthread_core.book import ALIAS, PIN, RETRACT, WAIVER
from redthread_core.records import from_data

#: The preview shows this many characters on either side of a name.
AROUND = 30


@frozen
class NameUse:
    #: "story.toml", "plan.toml" or "scene N".
    where: str
    before: str
    old: str
    #: None where it is left, because it reads as an ordinary word.
    new: str | None
    after: str


@frozen
class RenamePreview:
    #: Each old form of the name, and what it becomes.
    forms: Mapping[str, str]
    uses: tuple[NameUse, ...]
    #: How many facts of the ledger change.
    facts: int


@frozen
class Renamed:
    preview: RenamePreview
    #: False if the preview was declined.
    done: bool
    #: Where the scene files that were replaced are kept.
    kept: tuple[Path, ...] = ()
    conflicts: Conflicts = field(factory=Conflicts)


def rename_character(
    run: Run, old: str, new: str, confirm: Callable[[RenamePreview], bool] | None, monitor: Monitor
) -> Renamed:
    with run.changing(f"rename {old} {new}"):
        run.copy.refresh()  # an earlier try may have stopped with only the files left to write
        prose = "\n".join(run.book.text(commit).raw for _, commit in run.book.committed())
        change = name_change(run.book.plan.story, old, new, prose)
        facts = sum(change.value(fact) != fact for fact in run.book.ledger())
        preview = RenamePreview(change.forms, tuple(_uses(run, change)), facts)
        if confirm and not confirm(preview):
            return Renamed(preview, done=False)
        with open_pipeline(run, ModelOptions(), monitor, use_model=False) as pipeline:
            with all_or_nothing(run):
                _rename_in_plan_and_ledger(run, change)
                _rename_in_prose(run, pipeline, change, monitor)
                run.copy.require_synced()  # a file saved meanwhile would keep the old name
            kept = tuple(run.copy.refresh())
            return Renamed(preview, True, kept, find_conflicts(run.book, pipeline.runner))


def _uses(run: Run, change: NameChange) -> Iterator[NameUse]:
    texts = {name: read_text(run.path / name) for name in (STORY, PLAN)}
    texts |= {f"scene {n}": run.book.text(commit).raw for n, commit in run.book.committed()}
    for where, text in texts.items():
        for found, new in change.sightings(text):
            before = text[max(0, found.start() - AROUND) : found.start()]
            yield NameUse(where, before, found[0], new, text[found.end() : found.end() + AROUND])


def _rename_in_plan_and_ledger(run: Run, change: NameChange) -> None:
    book = run.book
    stated = list(book.stated())
    revise(run, change.value(book.plan), "a character was renamed")
    for entry in run.journal.live(WAIVER, ALIAS):
        key = "waiver" if entry.type == WAIVER else "entity"
        if (renamed := change.data(entry.data[key])) != entry.data[key]:
            book.record(entry.type, {**entry.data, key: renamed})
    pinned = {from_data(entry.data["fact"], Fact).id for entry in run.journal.live(PIN)}
    for scene_id, fact, retracted in stated:
        if (now := change.value(fact)) == fact:
            continue
        if retracted:
            book.record(RETRACT, {"fact": now.id})
        elif fact.id in pinned:
            book.record(RETRACT, {"fact": fact.id})
            book.record(PIN, pin_entry(scene_id, now))


def _rename_in_prose(run: Run, pipeline: Pipeline, change: NameChange, monitor: Monitor) -> None:
    book = run.book
    for number, _ in list(book.committed()):
        monitor.stop_if_cancelled()
        before = committed_draft(book, number)
        sentences = frozenset(map(change.text, before.author.sentences))
        draft = evolve(
            before,
            text=change.text(before.text),
            author=evolve(before.author, sentences=sentences),
            facts=tuple(map(change.value, before.facts)),
            records=tuple(map(change.value, before.records)),
        )
        # A scene that never says the name may still hold facts about its bearer.
        if draft != before:
            blocking = judged_now(book, pipeline.runner, number, draft).blocking
            draft = excusing(draft, blocking, "only a name was changed")
            pipeline.commit(number, pipeline.judge(number, draft), keep_turns=True)
        monitor.emit(SceneChecked(number, len(book.plan.scenes)))
