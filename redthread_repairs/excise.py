from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.cutting import sentence_removal


@rung(Scope.SENTENCE, cost=11)
def excise(repair: Repair) -> Edit | None:
    """Delete a blocking sentence that rewording could not save."""
    finding = repair.finding
    if finding.span is None or not finding.blocks:
        return None
    return sentence_removal(repair.scene.text, finding.span)
