from redthread_core import Kind, Scope, Severity


def advice(kind_id: str, what: str, why: str, false_alarm: str, *tags: str) -> Kind:
    """A kind of plan finding that never blocks."""
    return Kind(kind_id, Severity.MINOR, Scope.PLAN, what, why, false_alarm, tags=tags)
