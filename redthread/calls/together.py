"""Independent calls, as many at once as the server has slots for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from redthread.calls.metered import Metered
from redthread_core import Model

T = TypeVar("T")


def together(model: Model, jobs: Sequence[Callable[[], T]]) -> list[T]:
    """The results, in order. If one job fails, or the user interrupts, the others are stopped."""
    if min(model.capabilities.slots, len(jobs)) < 2 or not isinstance(model, Metered):
        return [job() for job in jobs]
    try:
        with ThreadPoolExecutor(model.capabilities.slots) as pool:
            try:
                return [future.result() for future in [pool.submit(job) for job in jobs]]
            except BaseException:
                model.stopping.set()
                raise
    finally:
        model.stopping.clear()
