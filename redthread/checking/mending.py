"""The ladder's counterpart for a plan: the same rule for keeping an edit, and no model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from redthread_core.declarations import PlanRepair, Rung
from redthread_core.errors import PluginError
from redthread_core.findings import Finding, Scope
from redthread_core.ladder import Step
from redthread_core.runner import Runner
from redthread_core.story import Plan
from redthread_core.verdict import Verdict


def mend(
    plan: Plan,
    runner: Runner,
    uncertain: bool = True,
    allowed: Callable[[Plan], bool] = lambda plan: True,
) -> tuple[Plan, list[Step]]:
    """Make every repair that a rung finds unambiguous and that the audit then confirms."""
    steps: list[Step] = []
    verdict = runner.audit(plan)
    tried: set[tuple[str, Finding]] = set()
    kinds = runner.registry.kinds
    rungs = [rung for rung in runner.registry.rungs if rung.reach is Scope.PLAN]
    while untried := [
        (rung, finding)
        for rung in rungs
        for finding in verdict.findings
        if rung.takes(kinds[finding.kind])
        and (rung.id, finding) not in tried
        and (finding.certain or uncertain)
    ]:
        rung, finding = untried[0]
        tried.add((rung.id, finding))
        if (proposed := _propose(rung, PlanRepair(plan, finding), runner)) is None:
            continue
        after = runner.audit(proposed)
        if _improves(verdict, after, finding) and allowed(proposed):
            plan, verdict = proposed, after
            steps.append(Step(rung.id, finding.kind, "kept", finding.message))
    return plan, steps


def _propose(rung: Rung, repair: PlanRepair, runner: Runner) -> Plan | None:
    try:
        proposed = rung.run(repair)
        if proposed is not None and not isinstance(proposed, Plan):
            raise TypeError("a plan rung must return a Plan or None")
    except (Exception, SystemExit) as error:
        plugin = runner.registry.owner(rung).distribution
        raise PluginError(f"plugin {plugin}: rung {rung.id} failed: {error}") from error
    return proposed


def _improves(before: Verdict, after: Verdict, target: Finding) -> bool:
    def blocking(verdict: Verdict) -> set[tuple[str, int, str]]:
        return {(finding.kind, finding.scene, finding.about) for finding in verdict.blocking}

    old, new = (Counter(finding.kind for finding in v.findings) for v in (before, after))
    went = new[target.kind] < old[target.kind]
    return went and not after.failed and blocking(after) <= blocking(before)
