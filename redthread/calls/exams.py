"""A model's answers count for a probe only once it has passed that probe's controls."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from attrs import evolve

from redthread.calls.together import together
from redthread.config import cache_folder
from redthread.testkit.staging import staged_scene
from redthread.testkit.trial import misread
from redthread_core import Case, Check, Model, Need, Reader
from redthread_core.errors import StorageError
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash


class Examiner:
    def __init__(self, registry: Registry, critic: Model, notify: Callable[[str], None]) -> None:
        self._registry = registry
        self._critic = critic
        self._notify = notify
        self._results: dict[str, str | None] = {}

    def runner(self) -> Runner:
        return Runner(self._registry, self._critic, self.barred, partial(together, self._critic))

    def probes(self) -> list[Check | Reader]:
        everything: list[Check | Reader] = [*self._registry.readers, *self._registry.checks]
        return [examiner for examiner in everything if Need.MODEL in examiner.needs]

    def barred(self, probe: Check | Reader) -> str | None:
        """The reason that the critic may not serve this probe, or None if it passed."""
        if probe.id not in self._results:
            path = self._record(probe)
            try:
                failure = str(json.loads(path.read_bytes())["failure"])
            except (OSError, ValueError, KeyError, TypeError):
                failure = self._sit(probe)
                self._notify(f"exam: {probe.id}: {failure or 'passed'}")
                with contextlib.suppress(
                    StorageError
                ):  # without a cache, it is sat again next time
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

    def _mark(self, probe: Check | Reader, case: Case) -> str:
        runner = Runner(self._registry, self._critic)
        if isinstance(probe, Reader):
            return misread(probe, case, runner)
        scene = staged_scene(case, probe, runner)
        status, found = runner.run(probe, evolve(scene, facts=runner.judge(scene).facts), deep=True)
        if status.status != "ran":
            return f"gave no usable answer ({status.reason})"
        if bool(found) == bool(case.kind):
            return ""
        return "saw a fault that is not there" if found else "missed the fault"
