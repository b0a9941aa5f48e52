"""A model's answers count for a probe only once it has passed that probe's exam."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from attrs import frozen

from redthread.config.user import cache_folder
from redthread.models import marking
from redthread.models.marking import Mark, Score
from redthread.monitor import Monitor
from redthread_core import Case, Check, Model, Reader
from redthread_core.errors import StorageError
from redthread_core.records import from_data, to_data
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

#: Puts one control to the model, which sees its text and never its answer.
Marker = Callable[[Check | Reader, Case], Mark]


class NotTheModelsFaultError(Exception):
    """A control could not be marked, because of the server or the probe."""


@frozen
class ExamResult:
    model: str
    probe: str
    #: A hash of the probe's version and controls.
    paper: str
    at: str
    score: Score


def paper_of(probe: Check | Reader) -> str:
    return content_hash(repr((marking.VERSION, probe.id, probe.version, probe.cases)))[:16]


def results_on_record() -> Iterator[ExamResult]:
    return filter(None, map(_read, sorted(_folder().glob("*.json"))))


class Exams:
    """One model's results, sat when first needed and then kept in the user's cache."""

    def __init__(self, critic: Model, mark: Marker, monitor: Monitor) -> None:
        self._critic = critic
        self._mark = mark
        self._monitor = monitor
        self._barred: dict[str, str | None] = {}
        self._not_on_record: set[str] = set()

    def examined(self, probe: Check | Reader) -> bool:
        if probe.id not in self._barred and probe.id not in self._not_on_record:
            if result := _read(self._record(probe)):
                self._barred[probe.id] = self._reason(result.score)
            else:
                self._not_on_record.add(probe.id)
        return probe.id in self._barred

    def barred(self, probe: Check | Reader) -> str | None:
        """The reason that the critic may not serve this probe, or None if it passed."""
        if not self.examined(probe):
            try:
                self._barred[probe.id] = self._reason(self.sit(probe).score)
            except NotTheModelsFaultError as error:
                self._barred[probe.id] = f"{self._critic.name} could not sit its exam: {error}"
                self._monitor.notice(f"exam: {probe.id}: not recorded: {error}")
        return self._barred[probe.id]

    def sit(self, probe: Check | Reader) -> ExamResult:
        """Sit the exam now. The result replaces any that is on record."""
        if not marking.can_be_set(probe):
            raise NotTheModelsFaultError("the probe has no positive and negative controls to set")
        self._monitor.notice(f"exam: {probe.id}: up to {len(probe.cases)} controls, once only")
        score = marking.sit(probe, partial(self._mark, probe))
        now = datetime.now(UTC).isoformat(timespec="seconds")
        result = ExamResult(self._critic.name, probe.id, paper_of(probe), now, score)
        self._monitor.notice(f"exam: {probe.id}: {'passed' if score.passed else 'failed'}: {score}")
        with suppress(StorageError):  # it will just be sat again
            write_atomically(self._record(probe), json.dumps(to_data(result)))
        return result

    def _reason(self, score: Score) -> str | None:
        return None if score.passed else f"{self._critic.name} failed its exam: {score}"

    def _record(self, probe: Check | Reader) -> Path:
        candidate = (self._critic.name, self._critic.capabilities.identity, paper_of(probe))
        return _folder() / f"{content_hash(repr(candidate))[:24]}.json"


def _folder() -> Path:
    return cache_folder() / "exams"


def _read(path: Path) -> ExamResult | None:
    try:
        return from_data(json.loads(path.read_bytes()), ExamResult)
    except Exception:  # absent, torn or from another release; the exam is then sat again
        return None
