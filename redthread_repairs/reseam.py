from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.rewording import reword


@rung(Scope.SEAM, cost=11, needs_model=True)
def reseam(repair: Repair) -> Edit | None:
    """Have the model replace the sentences at the scene's edge."""
    span = repair.finding.span
    return reword(repair, repair.scene.text.sentences_around(span), "passage") if span else None
