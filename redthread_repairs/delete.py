from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.cutting import removal


@rung(Scope.PASSAGE, cost=2, handles=["expendable"])
def delete(repair: Repair) -> Edit | None:
    """Delete sentences that carry nothing the story needs."""
    text, span = repair.scene.text, repair.finding.span
    if span is None:
        return None
    edit = removal(text, span)
    # A MINOR fault is not worth a scene that then has to be padded.
    return edit if repair.finding.blocks or not repair.faults(edit) else None
