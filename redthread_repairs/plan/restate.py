from redthread_core import Plan, PlanRepair, Scope, rung
from redthread_repairs.plan.editing import with_turns


@rung(Scope.PLAN, cost=1, handles=["state_repeat"])
def restate(repair: PlanRepair) -> Plan | None:
    """Put a thread's states back in order over the scenes that turn it."""
    plan = repair.plan
    thread = plan.story.thread(repair.finding.about)
    turns = plan.turns(thread)
    first_arrival = {state: number for number, state in reversed(turns)}
    first_arrival.pop(thread.states[0], None)
    scenes, states = sorted(first_arrival.values()), sorted(first_arrival, key=thread.rank)
    return with_turns(plan, thread, list(zip(scenes, states, strict=True)))
