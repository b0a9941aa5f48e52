from redthread_core import Plan, PlanRepair, Scope, rung
from redthread_repairs.plan.editing import appearances, with_turns


@rung(Scope.PLAN, cost=4, handles=["unpaid_thread", "missed_deadline"])
def pay(repair: PlanRepair) -> Plan | None:
    """Pay a thread off in its last scene before the deadline, if that scene turns nothing yet."""
    plan = repair.plan
    thread = plan.story.thread(repair.finding.about)
    turns = [turn for turn in plan.turns(thread) if turn[1] != thread.states[-1]]
    after = turns[-1][0] if turns else 0
    free = [n for n in appearances(plan, thread) if after < n <= (thread.deadline or n)]
    return with_turns(plan, thread, [*turns, (free[-1], thread.states[-1])]) if free else None
