"""Python's garbage collector, for commands that review a whole book and then exit."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_eased() -> Iterator[None]:
    """A review keeps millions of small objects, so look for garbage only among the newest."""
    thresholds = gc.get_threshold()
    gc.set_threshold(20_000, 2**30)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)
