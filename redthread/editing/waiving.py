"""Dismiss a finding, or let a held scene through."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from redthread.checking.connected import open_pipeline
from redthread.checking.opening import review_paths, run_among
from redthread.checking.waivers import add_waiver, finding_id, waiver_for, waiver_path
from redthread.editing.syncing import Release, release
from redthread.manuscript.reading import Hints
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.run import Run
from redthread_core import Finding, InputError
from redthread_core.book import WAIVER
from redthread_core.records import to_data
from redthread_core.verdict import Waiver


@frozen
class Waived:
    waivers: tuple[Waiver, ...]
    #: The file beside a manuscript that keeps them. A run keeps them in its journal.
    file: Path | None = None
    #: Where they were for a held scene, what then became of it.
    release: Release | None = None


def waive_finding(
    path: Path,
    wanted: str,
    reason: str,
    *,
    hints: Hints,
    use_model: bool,
    options: ModelOptions,
    monitor: Monitor,
) -> Waived:
    """`wanted` is a finding's id; for a held scene it may also be a kind, or empty for all."""
    wanted = wanted.strip("[] ").lower()
    if not reason.strip():
        raise InputError("a waiver needs a reason.")
    run = run_among([path])
    if run and _holding(run, wanted):
        return _let_through(run, wanted, reason, use_model, options, monitor)
    if not wanted:
        raise InputError(
            f"no finding holds a scene of {path}. Give an ID from `redthread check {path}`."
        )
    review = review_paths([path], hints, options, monitor)
    finding = next((f for f in review.findings if finding_id(f) == wanted), None)
    if finding is None:
        raise InputError(
            f"{path} has no finding {wanted!r}. `redthread check {path} --all` lists them. "
            "For one that a model found, name that --model here too."
        )
    waiver = waiver_for(finding, reason, tic="tic" in review.registry.kinds[finding.kind].tags)
    if run is None:
        add_waiver(path, waiver)
        return Waived((waiver,), waiver_path(path))
    with run.locked(), run.journal.acting("waive"):
        run.copy.require_recorded()
        _record(run, finding.scene, waiver)
    return Waived((waiver,))


def _record(run: Run, number: int, waiver: Waiver) -> None:
    scene_id = run.book.plan.scenes[number - 1].id
    run.book.record(WAIVER, {"scene": scene_id, "waiver": to_data(waiver)})


def _holding(run: Run, wanted: str) -> Sequence[Finding]:
    held = run.hold()
    blocking = held[1].best.verdict.blocking if held else ()
    return [finding for finding in blocking if wanted in ("", finding.kind, finding_id(finding))]


def _let_through(
    run: Run, wanted: str, reason: str, use_model: bool, options: ModelOptions, monitor: Monitor
) -> Waived:
    with run.changing("waive"):
        if not (held := run.hold()) or not held[1].best.draft.text:
            raise InputError("the held scene has no draft to let through. Run `write` again.")
        waivers = tuple(waiver_for(finding, reason, tic=False) for finding in _holding(run, wanted))
        with open_pipeline(run, options, monitor, use_model=use_model) as pipeline:
            for waiver in waivers:
                _record(run, held[0], waiver)
            return Waived(waivers, release=release(run, pipeline, *held))
