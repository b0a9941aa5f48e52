"""A model's answers count for a probe only once it has passed that probe's controls."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable
from pathlib import Path

from redthread.config.user import cache_folder
from redthread.monitor import Monitor
from redthread_core import Case, Check, Model, Reader
from redthread_core.errors import StorageError
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

#: Puts one control to the model. Returns its mistake, or "" if it made none.
Marker = Callable[[Check | Reader, Case], str]


class Exams:
    """One model's results, sat when first needed and then kept in the user's cache."""

    def __init__(self, critic: Model, mark: Marker, monitor: Monitor) -> None:
        self._critic = critic
        self._mark = mark
        self._monitor = monitor
        self._results: dict[str, str | None] = {}

    def barred(self, probe: Check | Reader) -> str | None:
        """The reason that the critic may not serve this probe, or None if it passed."""
        if probe.id not in self._results:
            path = self._record(probe)
            try:
                failure = str(json.loads(path.read_bytes())["failure"])
            except (OSError, ValueError, KeyError, TypeError):
                failure = self._sit(probe)
                self._monitor.notice(f"exam: {probe.id}: {failure or 'passed'}")
                with contextlib.suppress(StorageError):  # it will just be sat again
                    record = {"model": self._critic.name, "probe": probe.id, "failure": failure}
                    write_atomically(path, json.dumps(record))
            self._results[probe.id] = (
                f"{self._critic.name} failed its exam: {failure}" if failure else None
            )
        return self._results[probe.id]

    def _record(self, probe: Check | Reader) -> Path:
        candidate = (self._critic.name, self._critic.capabilities.identity)
        paper = repr((candidate, probe.id, probe.version, probe.cases))
        return cache_folder() / "exams" / f"{content_hash(paper)[:24]}.json"

    def _sit(self, probe: Check | Reader) -> str:
        """The model sees each control's text and never its answer. One mistake ends the exam."""
        cases = probe.cases
        positive = [bool(case.kind or case.expect) for case in cases]
        if not any(positive) or not (False in positive or any(case.reject for case in cases)):
            return "the probe has no positive and negative controls to set"
        for number, case in enumerate(cases, 1):
            if mistake := self._mark(probe, case):
                return f"on control {number} of {len(cases)}, it {mistake}"
        return ""
