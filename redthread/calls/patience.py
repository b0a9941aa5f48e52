"""How long to keep trying a server."""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from typing import TypeVar

from redthread_core import ProviderError, TransientError, UnreachableError

T = TypeVar("T")

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 8.0
ATTEMPTS = 9
#: Seconds spent on one call's failures, with a server that has never answered and one that has.
UNPROVEN_SECONDS, PROVEN_SECONDS = 45.0, 600.0


def persevere(call: Callable[[], T], proven: bool, notify: Callable[[str], None]) -> T:
    """Back off and retry. Only a server that has answered before is waited for when it is down."""
    deadline = time.monotonic() + (PROVEN_SECONDS if proven else UNPROVEN_SECONDS)
    failures = outages = 0
    while True:
        try:
            return call()
        except TransientError as error:
            down = proven and isinstance(error, UnreachableError)
            outages, failures = outages + down, failures + (not down)
            backoff = min(LONGEST_PAUSE, FIRST_PAUSE * 2 ** min(10, outages + failures - 1))
            pause = max(error.retry_after or 0, backoff * random.uniform(0.7, 1))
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
                notify(f"{error} Trying again in {pause:.1f} s.")
            time.sleep(pause)
