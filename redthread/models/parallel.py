"""Independent calls, as many at once as the server has slots for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from redthread.models.metered import MeteredModel
from redthread_core import Model

T = TypeVar("T")


def run_parallel(model: Model, jobs: Sequence[Callable[[], T]]) -> list[T]:
    """The results, in order. If any job fails, or the user interrupts, the others are stopped."""
    if min(model.capabilities.slots, len(jobs)) < 2 or not isinstance(model, MeteredModel):
        return [job() for job in jobs]
    pool = ThreadPoolExecutor(model.capabilities.slots)
    try:
        futures = [pool.submit(job) for job in jobs]
        for finished in as_completed(futures):
            finished.result()  # raises the first failure as soon as it happens
        return [future.result() for future in futures]
    finally:
        model.stopping.set()
        pool.shutdown(cancel_futures=True)
        model.stopping.clear()
