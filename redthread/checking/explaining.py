"""What a kind of finding means."""

from __future__ import annotations

from attrs import frozen

from redthread.phrasing import did_you_mean
from redthread_core import InputError, Kind
from redthread_core.registry import Registry


@frozen
class Explanation:
    kind: Kind
    example: str
    #: The rungs that may be tried on it, cheapest first. A kind that only advises has none.
    rungs: tuple[str, ...]
    check: str
    distribution: str


def explain(kind_id: str, registry: Registry) -> Explanation:
    kind = registry.kinds.get(kind_id.lower().replace("-", "_"))
    if kind is None:
        raise InputError(f"there is no kind {kind_id!r}; {did_you_mean(kind_id, registry.kinds)}")
    check = next(check for check in registry.checks if kind in check.kinds)
    case = next((case for case in check.cases if case.kind == kind.id), None)
    repaired = kind.severity.blocks or kind.best_effort or check.judges_plan
    return Explanation(
        kind,
        (case.text or case.note or "(an empty text)") if case else "",
        tuple(rung.id for rung in registry.rungs if repaired and rung.takes(kind)),
        check.id,
        registry.owner(check).distribution,
    )
