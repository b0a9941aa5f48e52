from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.rewording import reword


@rung(Scope.SENTENCE, cost=10, needs_model=True)
def surgical(repair: Repair) -> Edit | None:
    """Have the model replace the faulty sentence."""
    span = repair.finding.span
    return reword(repair, repair.scene.text.sentences_around(span), "sentence") if span else None
