"""Changes to story.toml and plan.toml, recorded in the journal so that they can be undone."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redthread.decoding import read_text
from redthread.store.plan_files import PLAN, STORY, read_plan
from redthread_core import InputError, Plan
from redthread_core.journal import UNDO, Entry
from redthread_core.records import to_data
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

if TYPE_CHECKING:
    from redthread.store.run import Run

REVISION = "revision"
#: Present from just before a revision's entry is written until its files are.
_UNSETTLED = ".unsettled"


def revise(run: Run, plan: Plan, reason: str, **more: Any) -> Entry:
    """Put a new plan in force. The author's comments and layout survive where nothing changed."""
    old = run.book.plan
    if read_plan(run.path) != old:
        raise InputError(
            f"{STORY} or {PLAN} in {run.path} was saved while this command ran. Your changes are "
            "untouched; run the command again."
        )
    before = {name: read_text(run.path / name) for name in (STORY, PLAN)}
    after = {
        STORY: _patched(before[STORY], to_data(old.story), to_data(plan.story)),
        PLAN: _patched(
            before[PLAN], {"scene": to_data(old.scenes)}, {"scene": to_data(plan.scenes)}
        ),
    }
    changed = [name for name in after if after[name] != before[name]]
    data = {
        "reason": reason,
        "before": {name: run.journal.store(before[name]) for name in changed},
        "after": {name: run.journal.store(after[name]) for name in changed},
    }
    return _recorded(run, lambda: run.journal.append(REVISION, data | more))


def undo(run: Run, entries: list[Entry]) -> list[Path]:
    """Reverse some entries, and put back the files as they were before the earliest revision.

    Returns where the plan files are kept that the author had edited since.
    """
    files: dict[str, str] = {}
    for entry in reversed(entries):
        files |= entry.data["before"] if entry.type == REVISION else {}
    left = {name: text for entry in entries for name, text in entry.data.get("after", {}).items()}
    displaced = {name: run.journal.store(read_text(run.path / name)) for name in files}
    kept = [run.set_aside(run.path / name) for name in files if displaced[name] != left[name]]
    data = {"entries": [entry.number for entry in entries], "before": displaced, "after": files}
    _recorded(run, lambda: run.book.record(UNDO, data))
    return kept


def settle(run: Run) -> None:
    """Finish a revision that a crash interrupted."""
    marker = run.path / _UNSETTLED
    if not marker.exists():
        return
    for entry in run.journal.entries[int(marker.read_text()) :]:
        for name in (STORY, PLAN):
            if name in entry.data.get("after", {}):
                path = run.path / name
                before, after = entry.data["before"][name], entry.data["after"][name]
                if path.exists() and content_hash(read_text(path)) not in (before, after):
                    run.set_aside(path)  # the author has edited it since the crash
                write_atomically(path, run.journal.fetch(after))
    marker.unlink()


def _recorded(run: Run, append: Callable[[], Entry]) -> Entry:
    write_atomically(run.path / _UNSETTLED, str(len(run.journal.entries)))
    entry = append()
    settle(run)
    run.book.replan(read_plan(run.path))
    return entry


def _patched(source: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    import tomlkit

    if old == new:
        return source
    document = tomlkit.parse(source)
    _patch(document, old, new)
    return re.sub(r"(?<=[^\n]\n)(?=\[\[scene\]\])", "\n", tomlkit.dumps(document))


def _patch(table: Any, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        was = old.get(key)
        if value == was:
            continue
        if key == "scene":
            table[key] = _rearranged(table[key], old[key], value)
        elif _are_tables(value) and _are_tables(was) and len(value) == len(old[key]):
            for member, before, after in zip(table[key], old[key], value, strict=True):
                _patch(member, before, after)
        else:
            table[key] = value


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(member, dict) for member in value)


def _rearranged(tables: Any, old: list[dict[str, Any]], new: list[dict[str, Any]]) -> Any:
    """The scenes in their new order, each with the comments that it had."""
    import tomlkit

    known = {was["id"]: (table, was) for table, was in zip(tables, old, strict=True)}
    if not isinstance(tables, tomlkit.items.AoT):
        return new
    scenes = tomlkit.aot()
    for now in new:
        table, was = known.get(now["id"]) or (tomlkit.item(now), now)
        _patch(table, was, now)
        scenes.append(table)
    return scenes
