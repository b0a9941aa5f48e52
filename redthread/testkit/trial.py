"""Run a check's cases: planted defects through the real ladder, and clean controls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from attrs import evolve, frozen

from redthread.checking.cases import mark_reading, scene_to_check, staged_plan, staged_scene
from redthread.checking.mending import mend
from redthread.testkit.persistence import outlasts_every_edit
from redthread_core import (
    Capabilities,
    Case,
    Check,
    Fact,
    Finding,
    Kind,
    Model,
    Need,
    Reader,
    Record,
    Reply,
    Request,
    Scene,
    Scope,
    Watcher,
    count_words,
)
from redthread_core.ladder import Judged, Ladder, Step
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
    #: It drew its kind at a blocking severity, and a rung that reaches the kind cleared it.
    proves: bool = False

    def __str__(self) -> str:
        label = self.case.kind or "clean"
        return f"{self.check} case {self.number} ({label}): {self.result}: {self.detail}"


class _Outcome(NamedTuple):
    result: Result
    detail: str
    rungs: tuple[str, ...] = ()
    proves: bool = False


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
        runner = Runner(_with_options(registry, reader, case), model)
        status, facts = runner.read(reader, staged_scene(case, reader, runner), deep=True)
        mistake = mark_reading(case, facts).mistake
        if status.status != "ran":
            mistake = f"gave no usable answer ({status.reason})"
        yield Trial(reader.id, number, case, "failed" if mistake else "passed", mistake or "read")


def unproven(kinds: Iterable[Kind], results: Iterable[Trial]) -> list[str]:
    """The kinds that can hold a scene, and that no trial has shown being cleared."""
    proven = {trial.case.kind for trial in results if trial.proves}
    return [kind.id for kind in kinds if kind.severity.blocks and kind.id not in proven]


def _with_options(registry: Registry, check: Check | Reader, case: Case) -> Registry:
    owner = registry.owner(check)
    if not case.options or owner.options_class is None:
        return registry
    configured = evolve(owner, options=from_data(dict(case.options), owner.options_class))
    return Registry(configured if plugin is owner else plugin for plugin in registry.plugins)


def _outcome(check: Check, case: Case, registry: Registry, model: Model | None) -> _Outcome:
    runner = Runner(registry, model)
    if Need.MODEL in check.needs and model is None:
        return _Outcome("unmeasured", "the check needs a model")
    if check.judges_plan:
        status, found = runner.run_on_plan(check, staged_plan(case))
    else:
        status, found = runner.run(check, scene_to_check(case, check, runner), deep=True)
    if mismatch := _mismatch(case, status, found):
        return _Outcome("failed", mismatch)
    if not case.kind:
        return _Outcome("passed", "quiet")
    kind, must_clear = registry.kinds[case.kind], any(finding.blocks for finding in found)
    if check.judges_plan:
        mended, steps = mend(staged_plan(case), runner)
        left = runner.run_on_plan(check, mended)[1]
    else:
        verdict, steps = _repair(check, case, runner)
        if broken := [f"{status.id}: {status.reason}" for status in verdict.failed]:
            return _Outcome("failed", f"caught, and not repaired ({'; '.join(broken)})")
        left = list(verdict.findings)
    kept = [step for step in steps if step.outcome == "kept"]
    rungs = tuple(dict.fromkeys(step.rung for step in kept))
    if not any(f.kind == kind.id and (f.blocks or not must_clear) for f in left):
        aimed = (rung for step in steps for rung in registry.covering(registry.kinds[step.kind]))
        if must_clear and not any(rung.id in rungs for rung in aimed):
            return _Outcome("failed", "it went, but by no rung that counts as its repair", rungs)
        own = {(rung.id, kind.id) for rung in registry.covering(kind)}
        proves = must_clear and any((step.rung, step.kind) in own for step in kept)
        return _Outcome("passed", f"caught, and repaired by {', '.join(rungs)}", rungs, proves)
    if not must_clear:
        return _Outcome("passed", "caught", rungs)
    reasons = "; ".join(f"{step.rung}: {step.reason}" for step in steps if step.reason)
    if model or case.reply or not any(rung.needs_model for rung in registry.covering(kind)):
        detail = f"caught, and not repaired ({reasons or 'no rung proposed an edit'})"
        return _Outcome("failed", detail, rungs)
    if kind.scope is not Scope.SCENE and outlasts_every_edit(check, case, runner):
        detail = "caught, and it comes back whether its words are deleted or replaced"
        return _Outcome("failed", detail, rungs)
    detail = "caught; its rung needs a model, so give the case the mended text as its `reply`"
    return _Outcome("unmeasured", detail, rungs)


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


def _repair(check: Check, case: Case, runner: Runner) -> tuple[Verdict, list[Step]]:
    registry, staged = runner.registry, case
    if case.reply and registry.kinds[case.kind].scope is Scope.SCENE:
        # A scene is rewritten to its spec, so it needs one, with room for the mended text.
        words = max(20, count_words(case.text), count_words(case.reply))
        staged = evolve(case, spec={"words": words, **case.spec})
    scene = scene_to_check(staged, check, runner)
    stated: list[Fact | Record] = [*(scene.facts if case.facts else ()), *scene.records]

    def recheck(edited: Scene) -> Verdict:
        verdict = runner.judge(edited, deep=Need.MODEL in check.needs, carried=stated)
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
    return ladder.climb(Judged(scene, recheck(scene))).verdict, ladder.steps
