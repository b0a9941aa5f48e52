"""Places in a text."""

from __future__ import annotations

from attrs import frozen


@frozen(order=True)
class Span:
    """Characters `start` to `end` of a text, and what they say."""

    start: int
    end: int
    text: str

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: Span) -> bool:
        return self.start <= other.start and other.end <= self.end


@frozen
class Edit:
    """Put `replacement` in place of characters `start` to `end`."""

    start: int
    end: int
    replacement: str = ""

    def apply(self, raw: str) -> str:
        return raw[: self.start] + self.replacement + raw[self.end :]

    def moved(self, span: Span) -> tuple[int, int]:
        """Where `span` lies once the edit is made."""
        growth = len(self.replacement) - (self.end - self.start)
        start = span.start + growth if span.start >= self.end else min(span.start, self.start)
        if span.end <= self.start:
            return start, span.end
        return start, max(span.end, self.end) + growth
