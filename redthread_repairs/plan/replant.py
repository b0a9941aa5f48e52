from attrs import evolve

from redthread_core import Plan, PlanRepair, Scope, rung


@rung(Scope.PLAN, cost=2, handles=["payoff_before_clue"])
def replant(repair: PlanRepair) -> Plan | None:
    """Plant a clue in the last scene before its payoff, and not after it."""
    plan, clue, paid = repair.plan, repair.finding.about, repair.finding.scene
    scenes = []
    for number, spec in enumerate(plan.scenes, 1):
        others = tuple(planted for planted in spec.plants if planted != clue)
        scenes.append(
            evolve(spec, plants=(*others, clue) if number == max(1, paid - 1) else others)
        )
    return Plan(plan.story, tuple(scenes))
