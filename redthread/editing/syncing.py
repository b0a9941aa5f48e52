"""Take the author's own words through the gate."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from attrs import evolve, field, frozen

from redthread.checking.conflicts import Conflicts, find_conflicts, judged_now
from redthread.checking.connected import open_pipeline
from redthread.decoding import read_text
from redthread.events import SceneChecked
from redthread.manuscript.plain import unwrapped
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.drafts import STANDING, committed_draft, edited, excusing, held_draft
from redthread.store.holds import Hold
from redthread.store.run import Run
from redthread.store.working_copy import HandEdit
from redthread.writing.status import HeldScene
from redthread_core import Fact, Finding, InputError, words_in
from redthread_core.attempt import Draft, Pipeline
from redthread_core.verdict import Verdict


@frozen
class TakenEdit:
    scene: int
    #: False if the edit leaves a fault in words that are not the author's.
    committed: bool
    verdict: Verdict
    authored_sentences: int = 0
    facts_before: tuple[Fact, ...] = ()


@frozen
class Release:
    """What came of offering a held draft to the gate again."""

    scene: int
    verdict: Verdict
    still_held: HeldScene | None
    #: Where a file that stood in the scene's place is kept.
    kept: Path | None = None


@frozen
class Synced:
    #: Files in scenes/ that are no scene of the book.
    strays: tuple[Path, ...]
    edits: tuple[TakenEdit, ...] = ()
    release: Release | None = None
    conflicts: Conflicts = field(factory=Conflicts)
    #: Where stale copies that were replaced are kept.
    kept: tuple[Path, ...] = ()
    #: The files, now set aside, of written scenes that plan.toml no longer lists.
    unplanned: tuple[Path, ...] = ()

    @property
    def passes(self) -> bool:
        held = self.release and self.release.still_held
        return not held and all(edit.committed for edit in self.edits)


def sync_run(
    run: Run, *, recover: bool, use_model: bool, options: ModelOptions, monitor: Monitor
) -> Synced:
    with run.locked():
        if not recover:
            run.copy.require_recorded()
        edits = sorted((*_recovered(run), *run.copy.edits()), key=lambda edit: edit.number)
        held = run.hold()
        if held and held_draft(run, held[1]) is held[1].best.draft:
            held = None
        if not edits and not held:
            unplanned, kept = run.copy.unsynced().unplanned, tuple(run.copy.refresh())
            return Synced(tuple(run.copy.strays()), kept=kept, unplanned=unplanned)
        if empty := next((edit for edit in edits if not words_in(edit.text)), None):
            raise InputError(
                f"{empty.path} is empty. Delete the file and sync to get its text back, or drop "
                f"the scene with `redthread scene cut {run.path} {empty.number}` after that."
            )
        with (
            open_pipeline(run, options, monitor, use_model=use_model) as pipeline,
            run.journal.acting("sync"),
        ):
            taken = tuple(_take_all(run, pipeline, edits, monitor))
            first = next((edit.scene for edit in taken if edit.committed), None)
            conflicts = find_conflicts(run.book, pipeline.runner, first) if first else Conflicts()
            waiting = held and not run.book.commit_at(held[0])
            released = release(run, pipeline, *held) if held and waiting else None
        return Synced(tuple(run.copy.strays()), taken, released, conflicts)


def _recovered(run: Run) -> list[HandEdit]:
    """Make the files whose commits are lost the author's. Returns those of unwritten scenes."""
    book, lost = run.book, run.copy.unrecorded()
    for scene_id in lost:
        run.copy.disown(scene_id)
    return [
        HandEdit(book.plan.numbers[scene_id], path, unwrapped(read_text(path)))
        for scene_id, path in lost.items()
        if scene_id in book.plan.numbers and scene_id not in book.commits
    ]


def _take_all(
    run: Run, pipeline: Pipeline, edits: list[HandEdit], monitor: Monitor
) -> Iterator[TakenEdit]:
    for edit in edits:
        monitor.stop_if_cancelled()
        yield _take(run, pipeline, edit)
        monitor.emit(SceneChecked(edit.number, len(run.book.plan.scenes)))


def _take(run: Run, pipeline: Pipeline, edit: HandEdit) -> TakenEdit:
    """Nothing in the author's version is repaired."""
    before = Draft("", {"file": edit.path.name})
    standing: tuple[Finding, ...] = ()
    if run.book.commit_at(edit.number):
        before = committed_draft(run.book, edit.number)
        standing = judged_now(run.book, pipeline.runner, edit.number, before).blocking
    candidate = pipeline.judge(edit.number, excusing(edited(before, edit.text), standing, STANDING))
    if not candidate.passes:
        return TakenEdit(edit.number, False, candidate.verdict)
    commit = pipeline.commit(edit.number, candidate)
    run.copy.put(edit.number)
    return TakenEdit(edit.number, True, commit.verdict, len(commit.authored), before.facts)


def release(run: Run, pipeline: Pipeline, number: int, hold: Hold) -> Release:
    """Offer a held draft to the gate again, as its file now stands."""
    candidate = evolve(pipeline.judge(number, held_draft(run, hold)), steps=hold.best.steps)
    if not candidate.passes:
        run.holds.keep(hold := evolve(hold, best=candidate))
        return Release(number, candidate.verdict, HeldScene.of(run, number, hold))
    kept = run.copy.make_way(number)
    pipeline.commit(number, candidate)
    run.copy.put(number)
    return Release(number, candidate.verdict, None, kept)
