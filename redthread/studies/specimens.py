"""The books that a study looks at: manuscripts, runs, or folders of replicates."""

from __future__ import annotations

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from attrs import evolve, frozen

from redthread.manuscript.folders import natural_order
from redthread.manuscript.language import language_of_book
from redthread.manuscript.reading import NO_HINTS, Hints, read_manuscript
from redthread.monitor import Monitor
from redthread.store.run import Run, is_run
from redthread.studies.replicates import condition_of, origin_of
from redthread_core import InputError, Text


@frozen
class Specimen:
    path: Path
    scenes: tuple[Text, ...]
    language: str
    #: When its first scene was committed, or its file saved, in seconds since the epoch.
    made: float
    #: For a run: a hash of the plan that it began from, how it was written, and its seed.
    plan: str = ""
    condition: str = ""
    seed: int = 0

    @property
    def words(self) -> int:
        return sum(scene.word_count for scene in self.scenes)


def read_group(paths: Sequence[Path], hints: Hints, monitor: Monitor) -> list[Specimen]:
    members = [member for path in paths for member in _members(path)]
    if len({member.resolve() for member in members}) < len(members):
        raise InputError("the same book is named twice, and would count as two.")
    return [read_specimen(member, hints, monitor) for member in members]


def _members(path: Path) -> list[Path]:
    inside = filter(is_run, path.iterdir()) if path.is_dir() and not is_run(path) else ()
    return sorted(inside, key=natural_order) or [path]


def read_specimen(path: Path, hints: Hints = NO_HINTS, monitor: Monitor | None = None) -> Specimen:
    if not is_run(path):
        if len(_members(path)) > 1:
            raise InputError(f"{path} holds several runs. Name one of them.")
        manuscript = read_manuscript([path], hints)
        manuscript.tell(monitor or Monitor())
        scenes = tuple(s.text for s in manuscript.sections if s.text.words)
        return Specimen(path, scenes, language_of_book(scenes), path.stat().st_mtime)
    run = Run(path)
    book = run.book
    scenes = tuple(book.text(commit) for _, commit in book.committed())
    if not scenes:
        raise InputError(
            f"{path} has no committed scene to study. Finish writing it, or leave it out."
        )
    first = next(entry for entry in run.journal.entries if "commit" in entry.data)
    return Specimen(
        path,
        scenes,
        book.plan.story.voice.language,
        datetime.fromisoformat(first.at).timestamp() + 1,  # the journal drops fractions
        origin_of(run),
        json.dumps(condition_of(run.settings), sort_keys=True),
        run.settings.seed,
    )


def on_common_ground(groups: Sequence[Sequence[Specimen]]) -> list[list[Specimen]]:
    """Runs of one plan that stopped at different scenes are cut to the scenes that all have."""
    everyone = [specimen for group in groups for specimen in group]
    one_plan = everyone[0].plan and len({specimen.plan for specimen in everyone}) == 1
    shared = min(len(specimen.scenes) for specimen in everyone) if one_plan else None
    return [[evolve(s, scenes=s.scenes[:shared]) for s in group] for group in groups]
