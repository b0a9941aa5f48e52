"""Retry a failing call, with back-off and a limit."""

from __future__ import annotations

import math
import random
import time
from collections.abc import Callable
from typing import TypeVar

from redthread.monitor import Monitor
from redthread_core import ProviderError, TransientError, UnreachableError

T = TypeVar("T")

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 8.0
ATTEMPTS = 9
WAKE_EVERY = 0.25
#: Seconds spent on one call's failures, with a server that has never answered and one that has.
UNPROVEN_SECONDS, PROVEN_SECONDS = 45.0, 600.0


def with_retries(
    call: Callable[[], T],
    proven: bool,
    monitor: Monitor,
    stop_if_unwanted: Callable[[], None] | None = None,
) -> T:
    """Back off and retry. Only a server that has answered before is waited for when it is down."""
    began = time.monotonic()
    failures = outages = 0
    while True:
        try:
            return call()
        except TransientError as error:
            down = proven and isinstance(error, UnreachableError)
            outages, failures = outages + down, failures + (not down)
            backoff = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(10, outages + failures - 1))
            pause = max(error.retry_after or 0, backoff * random.uniform(0.7, 1))
            # A server that names a wait is evidently there.
            deadline = began + (PROVEN_SECONDS if proven or error.retry_after else UNPROVEN_SECONDS)
            if failures >= ATTEMPTS or time.monotonic() + pause > deadline:
                asked = (
                    f" It asks for a wait of {error.retry_after:.0f} s."
                    if error.retry_after
                    else ""
                )
                raise ProviderError(
                    f"{error}{asked} Gave up after {failures + outages} tries; "
                    "run the same command again to resume."
                ) from error
            if outages < 2 or outages % 10 == 0:
                monitor.notice(f"{error} Trying again in {pause:.1f} s.")
            _wait(pause, stop_if_unwanted or monitor.stop_if_cancelled)


def _wait(seconds: float, stop_if_unwanted: Callable[[], None]) -> None:
    """Sleep in short steps, since a server may ask for a wait of minutes."""
    steps = math.ceil(seconds / WAKE_EVERY)
    for _ in range(steps):
        stop_if_unwanted()
        time.sleep(seconds / steps)
