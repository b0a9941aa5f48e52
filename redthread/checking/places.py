"""Where a finding is: at one place or, for a rarer form of a word, at many."""

from redthread_core import Finding, Related, Span


def is_usage(finding: Finding) -> bool:
    """Whether it stands for every place of a rarer form. Its first related place is the usual."""
    return finding.kind.startswith("consistency_") and bool(finding.about and finding.related)


def place_of(finding: Finding) -> Related:
    """One that has no words of its own is at the start of its scene."""
    start = finding.span.start if finding.span else 0
    return Related(finding.scene, finding.quote, start, finding.correction)


def further_places(finding: Finding) -> tuple[Related, ...]:
    """Those with the same fault, as against those that it was compared with."""
    return finding.related[1:] if is_usage(finding) else ()


def span_of(place: Related) -> Span:
    return Span(place.start, place.start + len(place.quote), place.quote)
