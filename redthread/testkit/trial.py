"""Run a check's cases: planted defects through the real ladder, and clean controls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from attrs import evolve, frozen

from redthread.testkit.staging import staged_plan, staged_scene
from redthread_core import (
    Capabilities,
    Case,
    Check,
    Finding,
    Model,
    Need,
    Reader,
    Reply,
    Request,
    Scene,
    Watcher,
    words_in,
)
from redthread_core.ladder import Judged, Ladder, Step
from redthread_core.plan_ladder import mend
from redthread_core.records import from_data
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.verdict import Status, Verdict

Result = Literal["passed", "failed", "unmeasured"]


@frozen
class Trial:
    check: str
    #: Counted from 1, among its check's cases.
    number: int
    case: Case
    result: Result
    detail: str = ""
    #: The rungs whose edits were kept.
    rungs: tuple[str, ...] = ()

    def __str__(self) -> str:
        label = self.case.kind or "clean"
        return f"{self.check} case {self.number} ({label}): {self.result}: {self.detail}"


@frozen
class _CaseReply:
    """Plays the model in a trial by giving the case's own reply."""

    text: str
    name = "the case's reply"
    capabilities = Capabilities()

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        return Reply(self.text)

    def close(self) -> None:
        pass


def trials(check: Check, registry: Registry, model: Model | None = None) -> Iterator[Trial]:
    for number, case in enumerate(check.cases, 1):
        yield Trial(
            check.id,
            number,
            case,
            *_outcome(check, case, _with_options(registry, check, case), model),
        )


def reader_trials(
    reader: Reader, registry: Registry, model: Model | None = None
) -> Iterator[Trial]:
    for number, case in enumerate(reader.cases, 1):
        if Need.MODEL in reader.needs and model is None:
            yield Trial(reader.id, number, case, "unmeasured", "the reader needs a model")
            continue
        mistake = misread(reader, case, Runner(_with_options(registry, reader, case), model))
        yield Trial(reader.id, number, case, "failed" if mistake else "passed", mistake or "read")


def misread(reader: Reader, case: Case, runner: Runner) -> str:
    """How a reader's facts differ from what its case expects; empty if they do not."""
    status, facts = runner.read(reader, staged_scene(case, reader, runner), deep=True)
    if status.status != "ran":
        return f"gave no usable answer ({status.reason})"
    read = [set(words_in(f"{fact.subject} {fact.predicate} {fact.object}")) for fact in facts]
    for phrase in (*case.expect, *case.reject):
        if any(words.issuperset(words_in(phrase)) for words in read) != (phrase in case.expect):
            return f"{'missed' if phrase in case.expect else 'wrongly read'} {phrase!r}"
    return ""


def _with_options(registry: Registry, check: Check | Reader, case: Case) -> Registry:
    owner = registry.owner(check)
    if not case.options or owner.options_class is None:
        return registry
    configured = evolve(owner, options=from_data(dict(case.options), owner.options_class))
    return Registry(configured if plugin is owner else plugin for plugin in registry.plugins)


def _outcome(
    check: Check, case: Case, registry: Registry, model: Model | None
) -> tuple[Result, str, tuple[str, ...]]:
    runner = Runner(registry, model)
    if Need.MODEL in check.needs and model is None:
        return "unmeasured", "the check needs a model", ()
    if check.judges_plan:
        status, found = runner.run_on_plan(check, staged_plan(case))
    else:
        scene = staged_scene(case, check, runner)
        status, found = runner.run(check, evolve(scene, facts=runner.judge(scene).facts), deep=True)
    if mismatch := _mismatch(case, status, found):
        return "failed", mismatch, ()
    if not case.kind:
        return "passed", "quiet", ()
    must_clear = any(finding.blocks for finding in found)
    if check.judges_plan:
        mended, steps = mend(staged_plan(case), runner)
        left = runner.run_on_plan(check, mended)[1]
    else:
        left, steps = _repair(check, case, scene, runner)
    kept = tuple(dict.fromkeys(s.rung for s in steps if s.outcome == "kept"))
    covering = registry.covering(registry.kinds[case.kind])
    if not any(f.kind == case.kind and (f.blocks or not must_clear) for f in left):
        aimed = (rung for step in steps for rung in registry.covering(registry.kinds[step.kind]))
        if must_clear and not any(rung.id in kept for rung in aimed):
            return "failed", "it went, but by no rung that counts as its repair", kept
        return "passed", f"caught, and repaired by {', '.join(kept)}", kept
    if not must_clear:
        return "passed", "caught", kept
    if not (model or case.reply) and any(rung.needs_model for rung in covering):
        return "unmeasured", "caught; its rung needs a model, so convergence is unmeasured", kept
    reasons = "; ".join(f"{step.rung}: {step.reason}" for step in steps if step.reason)
    return "failed", f"caught, and not repaired ({reasons or 'no rung proposed an edit'})", kept


def _mismatch(case: Case, status: Status, found: Sequence[Finding]) -> str:
    if status.status != "ran":
        return f"the check {status.status}: {status.reason}"
    seen = [(finding.kind, finding.quote) for finding in found]
    if not case.kind:
        return f"expected nothing, found {seen}" if seen else ""
    exact = not case.quote or (case.kind, case.quote) in seen
    if seen and exact and all(kind == case.kind for kind, _ in seen):
        return ""
    return f"expected {case.kind} at {case.quote!r}, found {seen or 'nothing'}"


def _repair(
    check: Check, case: Case, scene: Scene, runner: Runner
) -> tuple[list[Finding], list[Step]]:
    registry = runner.registry

    def recheck(edited: Scene) -> Verdict:
        verdict = runner.judge(edited, deep=Need.MODEL in check.needs)
        if "words" in case.spec:
            return verdict
        # A case with no planned length is a fragment, and a deletion cannot make it too short.
        relevant = (f for f in verdict.findings if not registry.kinds[f.kind].side_effect)
        return evolve(verdict, findings=tuple(relevant))

    writer = runner.critic or (_CaseReply(case.reply) if case.reply else None)
    if case.reply and (
        in_doubt := [r for r in registry.covering(registry.kinds[case.kind]) if r.needs_model]
    ):
        # A case that brings a reply is there to try the rungs that need a model.
        others = [
            rung for rung in registry.rungs if not rung.needs_model and rung.cost < in_doubt[0].cost
        ]
        registry = registry.only(lambda rung: rung not in others)
    ladder = Ladder(registry, recheck, writer)
    end = ladder.climb(Judged(scene, recheck(scene)))
    failures = [
        Step(status.id, case.kind, "failed", status.reason or "") for status in end.verdict.failed
    ]
    return list(end.verdict.findings), [*ladder.steps, *failures]
