"""Move each number in the checks, and report those that no planted defect holds in place."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import ModuleType

from attrs import evolve

from redthread.checking.cases import staged_plan, staged_scene
from redthread_core import Check
from redthread_core.registry import Registry
from redthread_core.runner import Runner


def unpinned(registry: Registry) -> Iterator[str]:
    """A number is pinned if doubling or halving it changes what some defective case draws."""
    runner = Runner(registry)
    by_module: dict[ModuleType, list[Check]] = {}
    for check in registry.checks:
        by_module.setdefault(sys.modules[check.run.__module__], []).append(check)
    for module, checks in by_module.items():
        usual = _drawn(checks, runner)
        for name, value in list(vars(module).items()):
            if not name.isupper() or type(value) not in (int, float):
                continue
            noticed = False
            for moved in (value * 2, type(value)(value / 2)):
                setattr(module, name, moved)
                noticed |= not usual <= _drawn(checks, runner)
            setattr(module, name, value)
            if not noticed:
                yield f"{module.__name__}.{name} = {value}"


def _drawn(checks: list[Check], runner: Runner) -> set[tuple[object, ...]]:
    drawn: set[tuple[object, ...]] = set()
    for check in checks:
        for number, case in enumerate(check.cases):
            if check.judges_plan:
                found = runner.run_on_plan(check, staged_plan(case))[1]
            else:
                scene = staged_scene(case, check, runner)
                facts = runner.judge(scene).facts if "facts" in check.needs else ()
                found = runner.run(check, evolve(scene, facts=facts))[1]
            drawn |= {(check.id, number, f.kind, f.severity, f.quote) for f in found}
    return drawn
