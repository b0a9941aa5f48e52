from attrs import evolve

from redthread_core import Plan, PlanRepair, Scope, rung


@rung(Scope.PLAN, cost=2, handles=["dead_on_stage"])
def lay_to_rest(repair: PlanRepair) -> Plan | None:
    """Take a dead person out of a scene's cast, unless the scene gives them something to do."""
    name, number = repair.finding.about, repair.finding.scene
    spec = repair.plan.scenes[number - 1]
    if name == spec.viewpoint or any(name in (beat.who, beat.to) for beat in spec.beats):
        return None
    cast = tuple(other for other in spec.cast if other != name)
    return repair.plan.replacing(number, evolve(spec, cast=cast))
