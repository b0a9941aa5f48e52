"""`write` and `book`: take the run's lock, connect its models, and go round the loop."""

from __future__ import annotations

from pathlib import Path

from attrs import evolve, field, frozen

from redthread.checking.audit import require_sound_plan
from redthread.checking.conflicts import Conflicts, find_conflicts
from redthread.checking.connected import ConnectedRun, connect_run, open_pipeline
from redthread.decoding import read_text
from redthread.manuscript.plain import unwrapped
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.planning.author_input import AuthorInput
from redthread.planning.starting import plan_and_store, start_or_resume
from redthread.store.exports import Export, export_run
from redthread.store.holds import Hold
from redthread.store.plugin_sets import require_pinned_plugins
from redthread.store.run import Run
from redthread.writing.loop import commit_new_text, write_book
from redthread.writing.offers import Reviewer
from redthread.writing.progress import Progress
from redthread.writing.status import RunStatus, status_of
from redthread_core import InputError
from redthread_core.attempt import Draft


@frozen
class Written:
    status: RunStatus
    #: The scenes that this call committed.
    scenes: tuple[int, ...] = ()
    #: Where the author's files that were in the way are kept.
    kept: tuple[Path, ...] = ()
    #: With the scenes after them, where they were written into the middle of the book.
    conflicts: Conflicts = field(factory=Conflicts)
    #: Only from `book`, and only if every scene is written.
    export: Export | None = None


def write_run(
    run: Run,
    *,
    until: int | None,
    drafts: int | None,
    draft_file: Path | None,
    encoding: str | None,
    reviewer: Reviewer | None,
    options: ModelOptions,
    monitor: Monitor,
) -> Written:
    if until is not None and until < 1:
        raise InputError(f"there is no scene {until} to stop after; scenes count from 1.")
    with run.locked():
        run.copy.require_synced()
        _keep_drafts_setting(run, drafts)
        gap = run.book.gap()
        if gap is None or gap > (until or gap):
            kept = tuple(run.copy.refresh())
            return Written(status_of(run), kept=kept)
        if draft_file:
            return _write_from_file(run, gap, draft_file, encoding, options, monitor)
        with connect_run(run, options, monitor) as connected:
            return _write(connected, until, reviewer)


def make_book(
    folder: Path,
    author_input: AuthorInput,
    *,
    words: int,
    seed: int | None,
    drafts: int | None,
    options: ModelOptions,
    monitor: Monitor,
) -> Written:
    run = start_or_resume(folder, author_input, words, seed)
    with run.locked():
        _keep_drafts_setting(run, drafts)
        if run.planned:
            run.copy.require_synced()
        if run.planned and not run.book.gap():
            kept = tuple(run.copy.refresh())
            written = Written(status_of(run), kept=kept)
        else:
            with connect_run(run, options, monitor) as connected:
                if not run.planned:
                    plan_and_store(connected, author_input)
                    require_pinned_plugins(run, connected.runner.registry, False, monitor)
                written = _write(connected, None, None)
        if not written.status.finished:
            return written
        return evolve(written, export=export_run(run, folder / "manuscript.md"))


def _keep_drafts_setting(run: Run, drafts: int | None) -> None:
    if drafts is not None:
        run.configure(drafts=drafts)


def _write(connected: ConnectedRun, until: int | None, reviewer: Reviewer | None) -> Written:
    book = connected.run.book
    before, gap = {number for number, _ in book.committed()}, book.gap() or 0
    kept = write_book(connected, until, reviewer)
    scenes = tuple(number for number, _ in book.committed() if number not in before)
    in_the_middle = scenes and max(before, default=0) > gap
    conflicts = find_conflicts(book, connected.runner, gap) if in_the_middle else Conflicts()
    return Written(status_of(connected.run), scenes, tuple(kept), conflicts)


def _write_from_file(
    run: Run, number: int, file: Path, encoding: str | None, options: ModelOptions, monitor: Monitor
) -> Written:
    """Put one draft from elsewhere through the gate, with the rungs that need no model."""
    draft = Draft(unwrapped(read_text(file, encoding)), {"file": file.name})
    progress, scene_id = Progress(run.book, monitor), run.book.plan.scenes[number - 1].id
    with open_pipeline(run, options, monitor, use_model=False) as pipeline:
        require_sound_plan(run.book.plan, pipeline.runner)
        kept = run.copy.refresh()
        progress.begin(number)
        candidate = evolve(pipeline, observer=progress).prepare(number, lambda _: draft)
        if candidate.passes:
            with run.journal.acting(f"write scene {number}"):
                kept += commit_new_text(run, pipeline, progress, number, candidate)
        else:
            run.holds.keep(Hold(scene_id, candidate, run.holds.next_round(scene_id)))
    return Written(status_of(run), (number,) * candidate.passes, tuple(kept))
