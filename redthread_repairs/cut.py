from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.cutting import removal


@rung(Scope.PASSAGE, cost=15)
def cut(repair: Repair) -> Edit | None:
    """Delete a blocking passage that rewording could not save."""
    finding = repair.finding
    return removal(repair.scene.text, finding.span) if finding.span and finding.blocks else None
