"""Have a model read many scenes, as many at once as its server has slots for."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial
from threading import Lock
from typing import TypeVar

from attrs import evolve

from redthread.events import ScenesRead
from redthread.monitor import Monitor
from redthread_core import Fact, Model, Record, Reply, Request, Scene, Watcher
from redthread_core.model import WrappedModel
from redthread_core.runner import Runner

T = TypeVar("T")
#: A scene that is done in less than this many seconds was answered from the log.
INSTANT = 0.5


class _TakingTurns(WrappedModel):
    """Gives up the turn while it waits for a reply, so that no check need be safe for threads."""

    def __init__(self, inner: Model, turn: Lock) -> None:
        super().__init__(inner)
        self._turn = turn

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        self._turn.release()
        try:
            return self.inner.complete(request, watch)
        finally:
            self._turn.acquire()


def for_each_scene(
    work: Callable[[Runner, Scene], T],
    scenes: Sequence[Scene],
    runner: Runner,
    monitor: Monitor,
    stage: str,
) -> list[T]:
    assert runner.critic is not None
    turn, slots, total = Lock(), runner.critic.capabilities.slots, len(scenes)
    one_at_a_time = Runner(runner.registry).together
    sharing = evolve(runner, critic=_TakingTurns(runner.critic, turn), together=one_at_a_time)
    took: list[float] = []

    def job(index: int) -> T:
        with turn:
            monitor.stop_if_cancelled()
            began = time.monotonic()
            result = work(sharing, scenes[index])
            took.append(time.monotonic() - began)
            # The median passes over the first scene, which may include an exam.
            asked = sorted(seconds for seconds in took if seconds > INSTANT)
            left = asked[(len(asked) - 1) // 2] * (total - len(took)) / slots if asked[1:] else None
            monitor.emit(ScenesRead(stage, len(took), total, left))
            return result

    return runner.together([partial(job, index) for index in range(total)])


def facts_of(runner: Runner, scene: Scene) -> list[Fact]:
    """What every reader finds in a scene by itself."""
    facts: list[Fact] = []
    for reader in runner.registry.readers:
        found = runner.read(reader, scene, deep=True)[1]
        facts += (one for one in found if isinstance(one, Fact))
        scene = evolve(
            scene, records=(*scene.records, *(r for r in found if isinstance(r, Record)))
        )
    return sorted(facts, key=lambda fact: fact.start)
