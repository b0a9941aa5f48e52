"""The checks and readers that need a model, which may use only one that has passed their exam."""

from __future__ import annotations

from functools import partial

from attrs import evolve

from redthread.checking.cases import mark_reading, scene_to_check, staged_scene
from redthread.models.call_log import EXAM
from redthread.models.exams import (
    Exams,
    NotTheModelsFaultError,
)
from redthread.models.marking import Mark, findable
from redthread.models.metered import ReasoningError
from redthread.models.parallel import run_parallel
from redthread.monitor import Monitor
from redthread_core import (
    Case,
    Check,
    Model,
    Reader,
    Reply,
    Request,
    Watcher,
)
from redthread_core.model import WrappedModel
from redthread_core.registry import Registry
from redthread_core.runner import Runner

NOT_ASKED_FOR = "not asked for; see `opinions` in settings.toml"
NOT_SAT = "the model has not sat its exam; see `exams` in settings.toml"


def probes(registry: Registry) -> list[Check | Reader]:
    everything: list[Check | Reader] = [*registry.readers, *registry.checks]
    return [one for one in everything if one.sits_exam]


def exams_of(critic: Model, registry: Registry, monitor: Monitor) -> Exams:
    return Exams(critic, partial(_mark, registry, critic), monitor)


def runner_with_critic(
    registry: Registry, critic: Model, monitor: Monitor, opinions: bool = True, sitting: bool = True
) -> Runner:
    exams = exams_of(critic, registry, monitor)
    excused = {p.id: NOT_SAT for p in probes(registry) if not (sitting or exams.examined(p))}
    excused |= {
        check.id: NOT_ASKED_FOR
        for check in registry.checks
        if not opinions and all("opinion" in kind.tags for kind in check.kinds)
    }
    return Runner(
        registry,
        critic,
        lambda probe: excused.get(probe.id) or exams.barred(probe),
        partial(run_parallel, critic),
        lambda probe: probe.id in excused or exams.examined(probe),
    )


class _Invigilated(WrappedModel):
    """Passes calls on to a model, and notes any that the server left without an answer."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.answered = False
        self.fault = ""

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        try:
            reply = self.inner.complete(evolve(request, role=EXAM), watch)
        except ReasoningError as error:
            self.fault = str(error)
            raise
        if reply.finish == "refusal" or not (reply.text.strip() or reply.logprobs):
            self.fault = (
                "the reply was refused" if reply.finish == "refusal" else "the reply was empty"
            )
        else:
            self.answered, self.fault = True, ""
        return reply


def _mark(registry: Registry, critic: Model, probe: Check | Reader, case: Case) -> Mark:
    candidate = _Invigilated(critic)
    runner = Runner(registry, candidate)
    if isinstance(probe, Reader):
        status, facts = runner.read(probe, staged_scene(case, probe, runner), deep=True)
        mark = mark_reading(case, facts)
    else:
        status, found = runner.run(probe, scene_to_check(case, probe, runner), deep=True)
        mistake = "saw a fault that is not there" if found else "missed the fault"
        right = bool(found) == bool(case.kind)
        mark = Mark(right and bool(found), bool(found) and not right, "" if right else mistake)
    if candidate.fault:
        raise NotTheModelsFaultError(candidate.fault)
    if status.status == "ran":
        return mark
    if status.status == "failed" or (not candidate.answered and findable(case)):
        raise NotTheModelsFaultError(status.reason)
    return (
        evolve(mark, mistake=f"gave no usable answer ({status.reason})")
        if candidate.answered
        else mark
    )
