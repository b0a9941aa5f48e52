"""What a command may do, and a library may not, when it reviews a whole book and then exits."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from redthread.checking.second_core import MAY_FORK


@contextmanager
def at_full_speed() -> Iterator[None]:
    """A review keeps millions of small objects, so look for garbage only among the newest."""
    thresholds, token = gc.get_threshold(), MAY_FORK.set(True)
    gc.set_threshold(200_000, 2**30)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)
        MAY_FORK.reset(token)
