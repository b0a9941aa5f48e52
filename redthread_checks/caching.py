"""A cache for arguments that are too large to hash, such as a novel's cast."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

A = TypeVar("A")
R = TypeVar("R")


def for_the_same_object(function: Callable[[A], R]) -> Callable[[A], R]:
    """Keep the last result for as long as the argument is that very object."""
    last: tuple[A, R] | None = None

    @wraps(function)
    def kept(argument: A) -> R:
        nonlocal last
        if (known := last) is None or known[0] is not argument:
            known = last = argument, function(argument)
        return known[1]

    return kept
