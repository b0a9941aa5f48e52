"""Cases kept apart from the checks: a fresh reader's, and failures from real runs."""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve

from redthread.checking.cases import staged_scene
from redthread.testkit.trial import Trial, trials
from redthread_core import Case, Model
from redthread_core.registry import Registry
from redthread_core.runner import Runner


def planted_trials(registry: Registry, model: Model | None) -> Iterator[Trial]:
    """Their writers could not know a check's exact span, so they give a stretch it must lie in."""
    runner = Runner(registry)
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml")):
        for number, row in enumerate(tomllib.loads(path.read_text("utf-8"))["case"], 1):
            about, within = row.pop("about"), row.pop("within", "")
            check = next(c for c in registry.checks if registry.kinds[about] in c.kinds)
            case = Case(**row)
            if case.kind:
                found = runner.run(check, staged_scene(case, check, runner))[1]
                inside = (f.quote for f in found if f.quote in within or within in f.quote)
                case = evolve(case, quote=next(inside, within))
            (trial,) = trials(evolve(check, cases=[case]), registry, model)
            yield evolve(trial, check=f"{path.stem} ({check.id})", number=number)
