from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.cutting import removal


@rung(Scope.SEAM, cost=1)
def deseam(repair: Repair) -> Edit | None:
    """Delete the copied sentences at the scene's edge."""
    span = repair.finding.span
    return removal(repair.scene.text, span) if span else None
