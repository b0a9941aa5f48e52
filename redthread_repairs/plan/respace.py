from redthread_core import Plan, PlanRepair, Scope, rung
from redthread_repairs.plan.editing import appearances, with_turns


@rung(Scope.PLAN, cost=3, handles=["midpoint_stall"])
def respace(repair: PlanRepair) -> Plan | None:
    """Move a stalled thread's nearest turn to a middle scene that the thread is already in."""
    plan, count = repair.plan, len(repair.plan.scenes)
    middle = range(count // 3 + 1, count - count // 3 + 1)
    for thread in map(plan.story.thread, repair.finding.about.split()):
        turns = list(plan.turns(thread))
        homes = [number for number in appearances(plan, thread) if number in middle]
        before = [i for i, (number, _) in enumerate(turns) if number < middle[0]]
        neighbours = (len(before), len(before) - 1)
        # The opening and the payoff stay where they are.
        movable = [index for index in neighbours if 0 < index < len(turns) - 1]
        if homes and movable:
            turns[movable[0]] = (homes[0], turns[movable[0]][1])
            plan = with_turns(plan, thread, turns)
    return plan
