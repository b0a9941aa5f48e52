"""Write one committed scene afresh."""

from __future__ import annotations

from pathlib import Path

from attrs import field, frozen

from redthread.checking.conflicts import Conflicts, find_conflicts
from redthread.checking.connected import connect_run
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.holds import Hold
from redthread.store.run import Run
from redthread.writing.escalation import Escalation
from redthread.writing.loop import commit_new_text
from redthread.writing.offers import Reviewer, choose_draft
from redthread.writing.progress import Progress
from redthread.writing.status import HeldScene
from redthread.writing.tuning import tune
from redthread_core import InputError
from redthread_core.attempt import Pipeline


@frozen
class Rewritten:
    #: False if no draft passed, or the reviewer stopped. The scene is then as it was.
    committed: bool
    words: int = 0
    #: How many sentences of the old version the author had written.
    authored_sentences: int = 0
    #: Whether the author saved the scene's file while the new version was being written.
    saved_meanwhile: bool = False
    kept: tuple[Path, ...] = ()
    conflicts: Conflicts = field(factory=Conflicts)
    #: The best draft, if none passed.
    refused: HeldScene | None = None


def rewrite_scene(
    run: Run,
    number: int,
    *,
    note: str,
    drafts: int | None,
    reviewer: Reviewer | None,
    options: ModelOptions,
    monitor: Monitor,
) -> Rewritten:
    settings = run.settings if drafts is None else run.settings.changed(drafts=drafts)
    with run.changing(f"rewrite scene {number}"):
        if (old := run.book.commit_at(run.scene_number(number))) is None:
            raise InputError(
                f"scene {number} is not written yet. `redthread write {run.path}` writes it."
            )
        kept = run.copy.refresh()
        with connect_run(run, options, monitor) as connected:
            progress = Progress(run.book, monitor)
            progress.begin(number)
            pipeline = Pipeline(run.book, connected.runner, connected.writer, progress)
            tuning = tune(settings.changed(model=run.settings.model), connected.writer.capabilities)
            outcome = choose_draft(Escalation(connected, pipeline, number, tuning, note), reviewer)
            if outcome is None:
                return Rewritten(False)
            if isinstance(outcome, Hold):
                run.holds.keep(outcome)
                return Rewritten(False, refused=HeldScene.of(run, number, outcome))
            saved_meanwhile = run.copy.is_edited(number)
            kept += commit_new_text(run, pipeline, progress, number, outcome)
            return Rewritten(
                True,
                run.book.commits[old.scene].words,
                len(old.authored),
                saved_meanwhile,
                tuple(kept),
                find_conflicts(run.book, connected.runner, number),
            )
