"""`Project`: every operation on a run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Unpack

from redthread.api import manuscripts
from redthread.checking.audit import Audit, audit_run
from redthread.checking.bible import Bible
from redthread.checking.focus import WHOLE, Focus
from redthread.checking.report.saving import Report
from redthread.checking.review import Review
from redthread.checking.style_sheet import StyleSheet
from redthread.editing import corrections, plan_changes
from redthread.editing.corrections import Aliased, Pinned, Retracted
from redthread.editing.importing import Imported, import_manuscript
from redthread.editing.plan_changes import Noted, PlanChange
from redthread.editing.renaming import Renamed, RenamePreview, rename_character
from redthread.editing.revising import Revised, RevisionPreview, revise_story
from redthread.editing.rewriting import Rewritten, rewrite_scene
from redthread.editing.syncing import Synced, sync_run
from redthread.editing.undoing import Act, Undone, undo_last, undoable
from redthread.editing.waiving import Waived
from redthread.manuscript.reading import Hints
from redthread.memory.ledger import LedgerEntry, look_up
from redthread.models.options import ModelOptions, options_of
from redthread.monitor import Monitor
from redthread.planning.document import PlanOutline
from redthread.planning.material import Material, TextOrFile, read_material
from redthread.planning.starting import Planned, plan_run
from redthread.store.exports import Export, export_run
from redthread.store.run import Run, create_example
from redthread.store.verification import Verification, verify
from redthread.writing.briefing import BriefPreview, show_brief
from redthread.writing.estimate import Estimate, estimate
from redthread.writing.offers import Reviewer
from redthread.writing.operations import Written, make_book, write_run
from redthread.writing.recording import Recorded, record_run
from redthread.writing.status import RunStatus, status_of

#: SCHEME:NAME, or options that also name a critic or caps. None leaves the choice to redthread.
Models = str | ModelOptions | None


class Project:
    """A run's folder. It keeps no state, so every call sees what is on disk.

    `Project(path)` may name a folder that `plan`, `book`, `example` or `import_` is yet to make.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    @classmethod
    def open(cls, path: str | Path) -> Project:
        """An existing run. Raises if the folder holds none."""
        return cls(Run(Path(path)).path)

    def __repr__(self) -> str:
        return f"Project({str(self.path)!r})"

    # Making a run

    def plan(
        self,
        premise: TextOrFile,
        *,
        words: int,
        seed: int | None = None,
        model: Models = None,
        monitor: Monitor | None = None,
        **material: Unpack[Material],
    ) -> Planned:
        """Turn a premise into a story and a plan. Called again, it resumes."""
        monitor = monitor or Monitor()
        author_input = read_material(premise, material, monitor)
        return plan_run(self.path, author_input, words, seed, options_of(model), monitor)

    def book(
        self,
        premise: TextOrFile,
        *,
        words: int,
        seed: int | None = None,
        drafts: int | None = None,
        model: Models = None,
        monitor: Monitor | None = None,
        **material: Unpack[Material],
    ) -> Written:
        """Plan, write, and export to manuscript.md. Called again, it resumes."""
        monitor = monitor or Monitor()
        author_input = read_material(premise, material, monitor)
        return make_book(
            self.path,
            author_input,
            words=words,
            seed=seed,
            drafts=drafts,
            options=options_of(model),
            monitor=monitor,
        )

    def example(self) -> None:
        """Lay down the ten-scene reference plan."""
        create_example(self.path)

    def import_(
        self,
        *paths: str | Path,
        premise: TextOrFile | None = None,
        encoding: str | None = None,
        headings: str | Sequence[str] = (),
        model: Models = None,
        monitor: Monitor | None = None,
    ) -> Imported:
        """Commit a manuscript's scenes, in a new run or in this one's unwritten scenes."""
        return import_manuscript(
            self.path,
            [*map(Path, paths)],
            Hints(encoding, headings),
            premise,
            options_of(model),
            monitor or Monitor(),
        )

    # Writing

    def write(
        self,
        *,
        until: int | None = None,
        drafts: int | None = None,
        draft: str | Path | None = None,
        encoding: str | None = None,
        review: Reviewer | None = None,
        model: Models = None,
        monitor: Monitor | None = None,
    ) -> Written:
        """Write the scenes in order, from the first that is not committed."""
        return write_run(
            self._run(),
            until=until,
            drafts=drafts,
            draft_file=Path(draft) if draft else None,
            encoding=encoding,
            reviewer=review,
            options=options_of(model),
            monitor=monitor or Monitor(),
        )

    def estimate(self, *, until: int | None = None, model: Models = None) -> Estimate:
        """What `write` is likely to cost."""
        return estimate(self._run(), until, options_of(model).model)

    def rewrite(
        self,
        scene: int,
        *,
        note: str = "",
        drafts: int | None = None,
        review: Reviewer | None = None,
        model: Models = None,
        monitor: Monitor | None = None,
    ) -> Rewritten:
        """Write one committed scene afresh."""
        return rewrite_scene(
            self._run(),
            scene,
            note=note,
            drafts=drafts,
            reviewer=review,
            options=options_of(model),
            monitor=monitor or Monitor(),
        )

    def record(self, *, model: Models = None, monitor: Monitor | None = None) -> Recorded:
        """Have a model read the written scenes that lack a summary."""
        return record_run(self._run(), options_of(model), monitor or Monitor())

    # Looking

    def status(self) -> RunStatus:
        """Progress, cost, threads, and why a scene is held."""
        return status_of(self._run())

    def outline(self) -> PlanOutline:
        """The plan, and which of its scenes are written."""
        return PlanOutline.of(self._run().book)

    def brief(self, scene: int) -> BriefPreview:
        """What `write` sends for a scene."""
        return show_brief(self._run(), scene)

    def ledger(
        self,
        *,
        entity: str | None = None,
        kind: str | None = None,
        scene: int | None = None,
        as_of: int | None = None,
    ) -> tuple[LedgerEntry, ...]:
        """The facts that the prose and the author have established."""
        return look_up(self._run().book, entity=entity, kind=kind, scene=scene, as_of=as_of)

    def audit(self, *, fix: bool = False) -> Audit:
        """Check the plan and, with `fix`, make the repairs that are unambiguous."""
        return audit_run(self._run(), fix)

    def verify(self) -> Verification:
        """Check that the run's records are whole."""
        return verify(self._run())

    def check(
        self, *, model: Models = None, monitor: Monitor | None = None, focus: Focus = WHOLE
    ) -> Review:
        """Run every check over the scenes as they stand on disk."""
        return manuscripts.check(self._run().path, model=model, monitor=monitor, focus=focus)

    def style(self, out: str | Path | None = None, *, monitor: Monitor | None = None) -> StyleSheet:
        """The style sheet of the scenes as they stand on disk."""
        return manuscripts.style(self._run().path, out=out, monitor=monitor)

    def bible(self, *, write: bool = False, monitor: Monitor | None = None) -> Bible:
        """The people, places, things and times of the scenes as they stand on disk."""
        return manuscripts.bible(self._run().path, write=write, monitor=monitor)

    def report(
        self,
        out: str | Path,
        *,
        model: Models = None,
        monitor: Monitor | None = None,
        focus: Focus = WHOLE,
    ) -> Report:
        """Check, and write the findings as one web page or, to a .docx, as comments."""
        return manuscripts.report(
            self._run().path, out=out, model=model, monitor=monitor, focus=focus
        )

    def manuscript(self, out: str | Path) -> Export:
        """Export the book, in the format that the extension names."""
        return export_run(self._run(), Path(out))

    # The author's changes

    def sync(
        self,
        *,
        recover: bool = False,
        use_model: bool = True,
        model: Models = None,
        monitor: Monitor | None = None,
    ) -> Synced:
        """Take in the author's edits to the scene files, or to a held draft."""
        return sync_run(
            self._run(),
            recover=recover,
            use_model=use_model,
            options=options_of(model),
            monitor=monitor or Monitor(),
        )

    def waive(
        self,
        finding: str | Sequence[str] = "",
        *,
        reason: str,
        kinds: str | Sequence[str] = (),
        phrases: str | Sequence[str] = (),
        use_model: bool = True,
        model: Models = None,
        monitor: Monitor | None = None,
    ) -> Waived:
        """Dismiss findings by id, kind or phrase or, with none given, all that hold a scene."""
        return manuscripts.waive(
            self._run().path,
            finding,
            reason=reason,
            kinds=kinds,
            phrases=phrases,
            use_model=use_model,
            model=model,
            monitor=monitor,
        )

    def rename(
        self,
        old: str,
        new: str,
        *,
        confirm: Callable[[RenamePreview], bool] | None = None,
        monitor: Monitor | None = None,
    ) -> Renamed:
        """Rename a character everywhere, unless `confirm` declines the preview."""
        return rename_character(self._run(), old, new, confirm, monitor or Monitor())

    def note(self, note: str, *, model: Models = None, monitor: Monitor | None = None) -> Noted:
        """Add a note to every brief, and plan the unwritten scenes again in its light."""
        return plan_changes.add_note(self._run(), note, options_of(model), monitor or Monitor())

    def revise(
        self,
        change: str,
        *,
        confirm: Callable[[RevisionPreview], bool] | None = None,
        model: Models = None,
        monitor: Monitor | None = None,
    ) -> Revised:
        """Change the story as the words ask, unless `confirm` declines the preview."""
        return revise_story(self._run(), change, confirm, options_of(model), monitor or Monitor())

    def scene_insert(self, scene: int, summary: str, *, words: int | None = None) -> PlanChange:
        """Add a scene, which takes this number."""
        return plan_changes.insert_scene(self._run(), scene, summary, words)

    def scene_move(self, scene: int, to: int) -> PlanChange:
        """Move a scene, with its prose."""
        return plan_changes.move_scene(self._run(), scene, to)

    def scene_cut(self, scene: int) -> PlanChange:
        """Take a scene out of the book. Its prose is kept."""
        return plan_changes.cut_scene(self._run(), scene)

    def scene_replan(
        self,
        first: int,
        last: int | None = None,
        *,
        notes: Sequence[str] = (),
        model: Models = None,
        monitor: Monitor | None = None,
    ) -> PlanChange:
        """Plan these scenes again, passing over any that are written or locked."""
        return plan_changes.replan_scenes(
            self._run(), first, last, notes, options_of(model), monitor or Monitor()
        )

    def scene_extend(
        self,
        words: int,
        *,
        outline: TextOrFile | None = None,
        ending: str = "",
        notes: Sequence[str] = (),
        encoding: str | None = None,
        model: Models = None,
        monitor: Monitor | None = None,
    ) -> PlanChange:
        """Plan more scenes after the last."""
        return plan_changes.extend_plan(
            self._run(),
            words,
            outline=outline,
            ending=ending,
            notes=notes,
            encoding=encoding,
            options=options_of(model),
            monitor=monitor or Monitor(),
        )

    def fact_pin(
        self, subject: str, predicate: str, value: str, *, scene: int | None = None
    ) -> Pinned:
        """State a fact that outranks the prose."""
        return corrections.pin_fact(self._run(), subject, predicate, value, scene)

    def fact_retract(self, fact_id: str) -> Retracted:
        """Take a fact out of the ledger."""
        return corrections.retract_fact(self._run(), fact_id)

    def fact_alias(self, name: str, entity: str) -> Aliased:
        """Say that a name means someone or something in the ledger."""
        return corrections.add_alias(self._run(), name, entity)

    def undo(self) -> Undone:
        """Reverse the last operation that changed the run."""
        return undo_last(self._run())

    def undo_list(self) -> tuple[Act, ...]:
        """What `undo` can reverse, newest first."""
        return undoable(self._run())

    def _run(self) -> Run:
        return Run(self.path)
