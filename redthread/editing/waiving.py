"""Dismiss findings, or let a held scene through."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from attrs import field, frozen

from redthread.checking.connected import open_pipeline
from redthread.checking.explaining import kinds_called
from redthread.checking.opening import review_paths, run_among
from redthread.checking.review import Review, waived_or_not
from redthread.checking.waivers import add_waivers, finding_id, is_slip, waiver_for
from redthread.editing.syncing import Release, release
from redthread.manuscript.drafts import SavedDraft
from redthread.manuscript.reading import Hints, one_or_more
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.run import Run
from redthread_core import Finding, InputError, words_in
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
    #: How many findings they dismiss that were not dismissed before.
    findings: int = 0


@frozen
class Wanted:
    """What is to be waived. With nothing, whatever holds a run's scene."""

    ids: tuple[str, ...] = field(default=(), converter=one_or_more)
    kinds: tuple[str, ...] = field(default=(), converter=one_or_more)
    phrases: tuple[str, ...] = field(default=(), converter=one_or_more)


def waive_findings(
    path: Path,
    wanted: Wanted,
    reason: str,
    *,
    hints: Hints,
    use_model: bool,
    options: ModelOptions,
    monitor: Monitor,
) -> Waived:
    """For a held scene, an id may also be a kind. If one thing is not found, none is waived."""
    ids = re.findall(r"[^\s,\[\]]+", " ".join(wanted.ids).lower())
    if not reason.strip():
        raise InputError("a waiver needs a reason.")
    if not path.exists():
        raise InputError(f"there is no {path}. Name the manuscript or the run first, then the IDs.")
    run = run_among([path])
    of_scene = [*ids, *wanted.kinds] or [""]
    if run and not wanted.phrases and all(_holding(run, [one]) for one in of_scene):
        return _let_through(run, of_scene, reason, use_model, options, monitor)
    if not (ids or wanted.kinds or wanted.phrases):
        raise InputError(
            f"no finding holds a scene of {path}. Give an ID from `redthread check {path}`, a "
            "--kind or a --phrase."
        )
    review = review_paths([path], hints, options, monitor)
    found = waived_or_not(review)
    kinds = [kind.id for name in wanted.kinds for kind in kinds_called(name, review.registry)]
    waivers = [_for_id(one, found, review, path, reason) for one in ids]
    waivers += [Waiver(kind, "", reason, throughout=True) for kind in kinds if not wanted.phrases]
    waivers += [w for one in wanted.phrases for w in _for_phrase(one, kinds, found, path, reason)]
    waivers = list(dict.fromkeys(waivers))
    count = sum(any(waiver.excuses(f) for waiver in waivers) for f in review.findings)
    if run is None:
        draft = SavedDraft([path], review.texts)
        return Waived(tuple(waivers), add_waivers(draft, waivers), findings=count)
    with run.locked(), run.journal.acting("waive"):
        run.copy.require_recorded()
        record_where_they_apply(run, review, waivers)
    return Waived(tuple(waivers), findings=count)


def _for_id(
    wanted: str, found: Sequence[Finding], review: Review, path: Path, reason: str
) -> Waiver:
    kinds = review.registry.kinds
    if finding := next((f for f in found if finding_id(f) == wanted), None):
        return waiver_for(finding, reason, tic="tic" in kinds[finding.kind].tags)
    if wanted in kinds:
        return Waiver(wanted, "", reason, throughout=True)
    if not re.fullmatch("[0-9a-f]{5,7}", wanted):
        raise InputError(
            f"{path} has no finding {wanted!r}, so nothing was waived. An ID is six letters and "
            "figures. Put quotation marks round a reason of several words."
        )
    raise InputError(
        f"{path} has no finding {wanted!r}, so nothing was waived. `redthread check {path} --all` "
        "lists them. For one that a model found, name that --model here too."
    )


def _for_phrase(
    phrase: str, kinds: Sequence[str], found: Sequence[Finding], path: Path, reason: str
) -> list[Waiver]:
    """A contradiction that only happens to hold the phrase stays, unless its kind is named."""
    open_to = kinds or dict.fromkeys(f.kind for f in found if not is_slip(f))
    waivers = (Waiver(kind, phrase, reason, throughout=True) for kind in open_to)
    useful = [waiver for waiver in waivers if words_in(phrase) and any(map(waiver.excuses, found))]
    if not useful:
        raise InputError(f"no finding in {path} is at the words {phrase!r}, so nothing was waived.")
    return useful


def record_where_they_apply(run: Run, review: Review, waivers: Sequence[Waiver]) -> None:
    """A run's waivers belong to its scenes, so none excuses a scene that is yet to be written."""
    pairs = ((f.scene, waiver) for f in review.findings for waiver in waivers if waiver.excuses(f))
    for number, waiver in dict.fromkeys(pairs):
        _record(run, number, waiver)


def _record(run: Run, number: int, waiver: Waiver) -> None:
    scene_id = run.book.plan.scenes[number - 1].id
    run.book.record(WAIVER, {"scene": scene_id, "waiver": to_data(waiver)})


def _holding(run: Run, wanted: Sequence[str]) -> Sequence[Finding]:
    held = run.hold()
    blocking = held[1].best.verdict.blocking if held else ()
    return [f for f in blocking if not {"", f.kind, finding_id(f)}.isdisjoint(wanted)]


def _let_through(
    run: Run,
    wanted: Sequence[str],
    reason: str,
    use_model: bool,
    options: ModelOptions,
    monitor: Monitor,
) -> Waived:
    with run.changing("waive"):
        if not (held := run.hold()) or not held[1].best.draft.text:
            raise InputError("the held scene has no draft to let through. Run `write` again.")
        waivers = tuple(waiver_for(finding, reason, tic=False) for finding in _holding(run, wanted))
        with open_pipeline(run, options, monitor, use_model=use_model) as pipeline:
            for waiver in waivers:
                _record(run, held[0], waiver)
            return Waived(waivers, release=release(run, pipeline, *held))
