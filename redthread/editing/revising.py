"""A change to the story, asked for in words, shown, and then accepted or not."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen

from redthread.checking.audit import Audit, audit_plan
from redthread.checking.connected import connect_run
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.phrasing import shortened
from redthread.planning.material import within_limit
from redthread.planning.replanning import open_scenes, replanner
from redthread.planning.revising import ask_for_revision
from redthread.store.revisions import revise
from redthread.store.run import Run
from redthread_core import InputError, Plan


@frozen
class RevisionPreview:
    before: Plan
    plan: Plan
    audit: Audit
    replanned: tuple[int, ...]
    #: Scenes that the change touches, and that stay because they are written or locked.
    stuck: tuple[int, ...]
    #: What the model says that it could not do.
    unmet: str


@frozen
class Revised:
    preview: RevisionPreview
    #: False if the preview was declined, or had no change in it.
    done: bool


def revise_story(
    run: Run,
    request: str,
    confirm: Callable[[RevisionPreview], bool] | None,
    options: ModelOptions,
    monitor: Monitor,
) -> Revised:
    """The same request on the same plan is answered from the call log, so a preview holds."""
    request = " ".join(within_limit(request, "request").split())
    with run.changing(f"revise {shortened(request, 60)!r}"):
        old = run.book.plan
        if run.book.gap() is None:
            raise InputError(
                "every scene is written, so there is no plan left to change. Use `rewrite` for a "
                "scene, or `scene extend` to plan more."
            )
        free = open_scenes(run, old.numbers.values())
        with connect_run(run, options, monitor) as connected:
            made = ask_for_revision(replanner(connected, len(free)), old, request, set(free))
            audit = audit_plan(made.plan, connected.runner)
        preview = RevisionPreview(old, made.plan, audit, made.replanned, made.stuck, made.unmet)
        if (confirm and not confirm(preview)) or made.plan == old:
            return Revised(preview, done=False)
        revise(run, made.plan, f"revised: {request}")
        return Revised(preview, done=True)
