"""Move each number in the checks, and report those that no trial holds in place."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from types import ModuleType

from attrs import evolve

from redthread.checking.cases import staged_plan, staged_scene
from redthread_core import Check
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from trials import boundaries


def unpinned(registry: Registry) -> Iterator[str]:
    """A number is pinned if doubling or halving it loses a case's finding, or fails a boundary."""
    runner = Runner(registry)
    failing = set(boundaries.failures(runner))
    for module in _modules(registry):
        checks = [check for check in registry.checks if check.run.__module__ == module.__name__]
        usual = _drawn(checks, runner)
        for name, value in list(vars(module).items()):
            if not name.isupper() or type(value) not in (int, float):
                continue
            try:
                for moved in (value * 2, type(value)(value / 2)):
                    setattr(module, name, moved)
                    if not usual <= _drawn(checks, runner) or any(
                        failure not in failing for failure in boundaries.failures(runner)
                    ):
                        break
                else:
                    yield f"{module.__name__}.{name} = {value}"
            finally:
                setattr(module, name, value)


def _modules(registry: Registry) -> list[ModuleType]:
    """Every module of the packages that hold checks, since their helpers have numbers too."""
    packages = {check.run.__module__.partition(".")[0] for check in registry.checks}
    return [module for name, module in sys.modules.items() if name.partition(".")[0] in packages]


def _drawn(checks: Sequence[Check], runner: Runner) -> set[tuple[object, ...]]:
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
