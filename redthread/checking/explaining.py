"""What a kind of finding means."""

from __future__ import annotations

from attrs import frozen

from redthread.phrasing import did_you_mean
from redthread_core import InputError, Kind, words_in
from redthread_core.registry import Registry


@frozen
class Explanation:
    kind: Kind
    example: str
    #: The rungs that may be tried on it, cheapest first. A kind that only advises has none.
    rungs: tuple[str, ...]
    check: str
    distribution: str


def kinds_called(name: str, registry: Registry) -> list[Kind]:
    """By id or plain name; or a family, such as "consistency" or "tics"; or all of one check's."""
    wanted, kinds = _plain(name), registry.kinds.values()
    found = (
        [kind for kind in kinds if wanted in (_plain(kind.id), _plain(kind.name))]
        or [kind for kind in kinds if _plain(kind.id).startswith(f"{wanted} ")]
        or [kind for kind in kinds if wanted.removesuffix("s") in kind.tags]
        or [kind for check in registry.checks if _plain(check.id) == wanted for kind in check.kinds]
    )
    if not found:
        hint = did_you_mean(name, [*registry.kinds, *(kind.name for kind in kinds)])
        if not hint.endswith("?"):
            hint = "a kind heads its findings in `check`, and `redthread explain` lists them all."
        raise InputError(f"there is no kind {name!r}; {hint}")
    return found


def _plain(name: str) -> str:
    return " ".join(words_in(name))


def explain(name: str, registry: Registry) -> Explanation:
    kind, *others = kinds_called(name, registry)
    if others:
        raise InputError(f"{name!r} has several kinds: {', '.join(k.id for k in (kind, *others))}.")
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
