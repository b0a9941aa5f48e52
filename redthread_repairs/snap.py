from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.cutting import sentence_removal


@rung(Scope.SENTENCE, cost=3, handles=["truncated"])
def snap(repair: Repair) -> Edit | None:
    """Cut back to the last whole sentence."""
    text, span = repair.scene.text, repair.finding.span
    if span is None:
        return None
    return sentence_removal(text, span) or Edit(span.start, span.end)
