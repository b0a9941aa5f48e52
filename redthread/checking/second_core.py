"""Run the checks of style in a forked process, while this one looks for contradictions."""

from __future__ import annotations

import os
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy

from attrs import evolve

from redthread_core import Check, Reader
from redthread_core.plugins import BUILT_IN
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.verdict import Verdict

#: Only the command line sets this, since a program that calls us may not be safe to fork.
MAY_FORK = ContextVar("MAY_FORK", default=False)
#: A shorter text is checked sooner than it is shared out.
FEWEST_WORDS = 10_000
#: The checks with these tags stay beside the readers, which about halves the work.
STAYING = {"contradiction", "debris"}
#: Judges every scene of a book in order.
Judging = Callable[[Runner], list[Verdict]]


def is_worth_forking(words: int) -> bool:
    return MAY_FORK.get() and words >= FEWEST_WORDS and hasattr(os, "fork")


def on_two_cores(runner: Runner, here: Judging, there: Judging) -> list[Verdict]:
    """What `here(runner)` would give. `there` does the same work without telling anyone."""
    registry = runner.registry
    of_style = [check for check in registry.checks if _stands_alone(check, registry)]
    taken = {check.id for check in of_style}
    others = [check for check in registry.checks if check.id not in taken]
    with _forked(lambda: there(_running(runner, of_style, ()))) as result:
        ours = here(_running(runner, others, registry.readers))
        return list(_joined(ours, result(), registry))


def _stands_alone(check: Check, registry: Registry) -> bool:
    """Another's check may look at facts that it has not asked for, so only ours are moved."""
    stays = check.needs or any(STAYING.intersection(kind.tags) for kind in check.kinds)
    return registry.owner(check).distribution == BUILT_IN and not stays


def _running(runner: Runner, checks: Sequence[Check], readers: Sequence[Reader]) -> Runner:
    fewer = copy(runner.registry)
    fewer.checks, fewer.readers = tuple(checks), tuple(readers)
    return evolve(runner, registry=fewer)


def _joined(ours: list[Verdict], theirs: list[Verdict], registry: Registry) -> Iterator[Verdict]:
    """In the order that one process would have found things."""
    ranks = {one.id: rank for rank, one in enumerate((*registry.readers, *registry.checks))}
    of_kind = {kind.id: ranks[check.id] for check in registry.checks for kind in check.kinds}
    for one, other in zip(ours, theirs, strict=True):
        yield evolve(
            one,
            checks=sorted(one.checks + other.checks, key=lambda status: ranks[status.id]),
            findings=(*sorted(one.findings + other.findings, key=lambda f: of_kind[f.kind]),),
            waived=(*sorted(one.waived + other.waived, key=lambda w: of_kind[w.finding.kind]),),
        )


@contextmanager
def _forked(work: Callable[[], list[Verdict]]) -> Iterator[Callable[[], list[Verdict]]]:
    """Gives a function that waits for the result. If no child delivers it, we work it out."""
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            os.close(reading)
            with open(writing, "wb") as pipe:
                pickle.dump(work(), pipe)
        finally:
            os._exit(0)
    os.close(writing)

    def result() -> list[Verdict]:
        try:
            verdicts: list[Verdict] = pickle.load(delivery)
        except (EOFError, pickle.UnpicklingError):
            return work()
        return verdicts

    try:
        with open(reading, "rb") as delivery:
            yield result
    finally:
        if child:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
