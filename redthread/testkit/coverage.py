"""Every blocking kind that a plugin's source can emit has a rung that reaches it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from redthread.testkit.emissions import emissions
from redthread_core import Rung
from redthread_core.plugins import Plugin


def coverage_problems(plugin: Plugin, rungs: Sequence[Rung]) -> Iterator[str]:
    declared = {kind.id: kind for check in plugin.checks for kind in check.kinds}
    if not declared:
        return
    if not any(path.suffix == ".py" for path in plugin.files):
        yield "unverifiable: the plugin's source is not installed"
        return
    found = emissions(plugin.files)
    if not found:
        yield "unverifiable: its source has no call of Finding(...)"
    for emission in found:
        if emission.kind is None:
            yield f"unverifiable: {emission.where} computes a finding's kind; write it as a literal"
        elif emission.kind not in declared:
            yield f"{emission.where} emits {emission.kind}, which no check declares"
    emitted = {emission.kind for emission in found}
    for kind in declared.values():
        if kind.id not in emitted and found and None not in emitted:
            yield f"{kind.id} is declared, and nothing emits it"
        if kind.severity.blocks and not any(rung.covers(kind) for rung in rungs):
            yield f"{kind.id} can hold a scene, and no rung both handles it and reaches as far"
