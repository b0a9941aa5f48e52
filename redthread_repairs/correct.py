from redthread_core import Edit, Repair, Scope, rung


@rung(Scope.SENTENCE, cost=0, handles=["correctable"])
def correct(repair: Repair) -> Edit | None:
    """Make the one correction that the check itself supplies."""
    span, correction = repair.finding.span, repair.finding.correction
    return Edit(span.start, span.end, correction) if span and correction is not None else None
