"""The checks and readers that need a model, which may use only one that has passed their exam."""

from __future__ import annotations

from functools import partial

from redthread.checking.cases import exam_mistake
from redthread.models.exams import Exams
from redthread.models.parallel import run_parallel
from redthread.monitor import Monitor
from redthread_core import Check, Model, Need, Reader
from redthread_core.registry import Registry
from redthread_core.runner import Runner


def probes(registry: Registry) -> list[Check | Reader]:
    everything: list[Check | Reader] = [*registry.readers, *registry.checks]
    return [one for one in everything if Need.MODEL in one.needs]


def runner_with_critic(registry: Registry, critic: Model, monitor: Monitor) -> Runner:
    exams = Exams(critic, partial(exam_mistake, Runner(registry, critic)), monitor)
    return Runner(registry, critic, exams.barred, partial(run_parallel, critic))
