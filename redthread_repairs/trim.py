from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.asking import ask, whole


@rung(Scope.SCENE, cost=20, handles=["runaway"], needs_model=True)
def trim(repair: Repair) -> Edit | None:
    """Have the model shorten the scene."""
    text, target = repair.scene.text, repair.scene.spec.words
    edit = Edit(
        0, len(text.raw), whole(ask(repair, "shorten", target, rejected=text.raw, words=target))
    )
    return None if repair.faults(edit) else edit
