from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.adding import addition, before_the_ending

WORDS = 100


@rung(Scope.SCENE, cost=22, handles=["owed"], needs_model=True)
def fulfil(repair: Repair) -> Edit | None:
    """Have the model insert what the scene owes, before its last paragraph."""
    at = before_the_ending(repair.scene.text)
    added = addition(repair, at, "", "fulfil", WORDS, owed=repair.finding.about)
    return Edit(at, at, added) if added else None
