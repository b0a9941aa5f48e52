import re

from attrs import evolve

from redthread_core import Plan, PlanRepair, Scope, Transition, rung
from redthread_repairs.asking import data
from redthread_repairs.plan.editing import with_transitions

_DROPPED = ("stale_prohibition", "obligation_is_state")


@rung(Scope.PLAN, cost=6, handles=[*_DROPPED, "negated_prohibition", "obligation_is_absence"])
def reword_rule(repair: PlanRepair) -> Plan | None:
    """Drop a rule that says nothing, and turn a negative one into a plain prohibition."""
    finding = repair.finding
    forbidden = "" if finding.kind in _DROPPED else _affirmed(finding.about)
    if forbidden is None:
        return None

    def change(number: int, transition: Transition) -> Transition:
        if number != finding.scene or finding.about not in (
            *transition.obligations,
            *transition.prohibitions,
        ):
            return transition
        obligations = [rule for rule in transition.obligations if rule != finding.about]
        prohibitions = [rule for rule in transition.prohibitions if rule != finding.about]
        prohibitions += [forbidden] if forbidden else []
        return evolve(transition, obligations=tuple(obligations), prohibitions=tuple(prohibitions))

    return with_transitions(repair.plan, change)


def _affirmed(rule: str) -> str | None:
    for negative, positive in data()["affirming"]:
        affirmed, changes = re.subn(negative, positive, rule, count=1, flags=re.IGNORECASE)
        if changes:
            return affirmed[:1].upper() + affirmed[1:]
    return None
