"""What a change to one scene, or to the memory, has done to the scenes after it."""

from __future__ import annotations

from collections.abc import Iterator

from redthread.steering.edits import committed_draft, judged_now
from redthread_core import Finding
from redthread_core.book import Book
from redthread_core.runner import Runner
from redthread_core.verdict import AUTHORSHIP


def conflicts(book: Book, runner: Runner, after: int) -> Iterator[Finding]:
    """Findings that set a later scene against an earlier passage, and are new since its commit."""
    kinds = runner.registry.kinds
    for number, commit in book.committed():
        if number <= after:
            continue
        then = (*commit.verdict.findings, *(waived.finding for waived in commit.verdict.waived))
        known = {_identity(finding) for finding in then}
        now = judged_now(book, runner, number, committed_draft(book, number))
        own = (waived.finding for waived in now.waived if waived.reason == AUTHORSHIP)
        for finding in (*now.findings, *own):
            grave = finding.blocks or "contradiction" in kinds[finding.kind].tags
            if grave and finding.related and _identity(finding) not in known:
                yield finding


def _identity(finding: Finding) -> tuple[str, ...]:
    return (finding.kind, finding.quote, *(other.quote for other in finding.related))
