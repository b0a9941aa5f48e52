from attrs import evolve

from redthread_core import Plan, PlanRepair, Scope, rung
from redthread_repairs.plan.editing import with_turns


@rung(Scope.PLAN, cost=5, handles=["bad_dependency", "unmet_precondition"])
def relink(repair: PlanRepair) -> Plan | None:
    """Drop an impossible dependency, or bring a thread's own preconditions into step with it."""
    plan, finding = repair.plan, repair.finding
    if finding.kind == "unmet_precondition":
        thread = plan.story.thread(finding.about)
        return with_turns(plan, thread, plan.turns(thread))
    spec = plan.scenes[finding.scene - 1]
    depends = tuple(earlier for earlier in spec.depends if earlier != finding.about)
    return plan.replacing(finding.scene, evolve(spec, depends=depends))
