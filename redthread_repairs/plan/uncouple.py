from redthread_core import Plan, PlanRepair, Scope, rung
from redthread_repairs.plan.editing import with_transitions


@rung(Scope.PLAN, cost=2, handles=["decorative_subplots"])
def uncouple(repair: PlanRepair) -> Plan | None:
    """Take the main thread out of a subplot's scene in which it owes nothing."""
    plan = repair.plan
    main = {thread.id for thread in plan.story.threads if thread.main}
    idle = (
        number
        for number, spec in enumerate(plan.scenes, 1)
        if any(t.thread not in main for t in spec.transitions)
        and not any(
            t.to or t.obligations or t.prohibitions for t in spec.transitions if t.thread in main
        )
    )
    if (freed := next(idle, None)) is None:
        return None
    return with_transitions(plan, lambda n, t: None if n == freed and t.thread in main else t)
