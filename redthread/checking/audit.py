"""Check a run's plan."""

from __future__ import annotations

from attrs import evolve, frozen

from redthread.checking.mending import mend
from redthread.store.plugin_sets import load_registry
from redthread.store.revisions import revise
from redthread.store.run import Run
from redthread.store.verification import disputed_turns
from redthread_core import Finding, Plan
from redthread_core.errors import GateError
from redthread_core.ladder import Step
from redthread_core.runner import Runner
from redthread_core.verdict import Verdict


@frozen
class Audit:
    verdict: Verdict
    #: The checks that an unedited plan passes by construction.
    confirming_scheduler: tuple[str, ...]
    mended: tuple[Step, ...] = ()

    @property
    def passes(self) -> bool:
        return self.verdict.passes

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.verdict.findings


class AuditError(GateError):
    """The plan does not pass its audit, so nothing was written."""

    def __init__(self, audit: Audit) -> None:
        super().__init__("nothing was written. Mend the plan first; `redthread audit --fix` may.")
        self.audit = audit


def audit_plan(plan: Plan, runner: Runner) -> Audit:
    confirming = tuple(check.id for check in runner.registry.checks if check.confirms_scheduler)
    return Audit(runner.audit(plan), confirming)


def require_sound_plan(plan: Plan, runner: Runner) -> None:
    if not (audit := audit_plan(plan, runner)).passes:
        raise AuditError(audit)


def audit_run(run: Run, fix: bool) -> Audit:
    runner, steps = Runner(load_registry(run)), list[Step]()
    if fix:
        with run.changing("audit --fix"):
            book = run.book
            disputed = set(disputed_turns(book, book.plan))

            def leaves_the_past(plan: Plan) -> bool:
                return disputed.issuperset(disputed_turns(book, plan))

            mended, steps = mend(book.plan, runner, allowed=leaves_the_past)
            if steps:
                revise(run, mended, "audit --fix")
    return evolve(audit_plan(run.book.plan, runner), mended=tuple(steps))
