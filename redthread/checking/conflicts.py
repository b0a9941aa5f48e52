"""What a change to one scene, or to the memory, has done to the scenes after it."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from redthread.checking.review import waived_or_not
from redthread.store.drafts import committed_draft
from redthread_core import Finding
from redthread_core.attempt import Draft, Pipeline
from redthread_core.book import Book
from redthread_core.runner import Runner
from redthread_core.verdict import AUTHORSHIP, Verdict


def judged_now(book: Book, runner: Runner, number: int, draft: Draft) -> Verdict:
    """The code checks' verdict on a text, against the ledger as it stands today."""
    return Pipeline(book, Runner(runner.registry)).judge(number, draft).verdict


@frozen
class Conflicts:
    #: Findings that set a later scene against an earlier passage, and are new since its commit.
    findings: tuple[Finding, ...] = ()
    #: How many written scenes were looked at.
    compared: int = 0


def find_conflicts(book: Book, runner: Runner, after: int = 0) -> Conflicts:
    compared = sum(number > after for number, _ in book.committed())
    return Conflicts(tuple(_new_findings(book, runner, after)), compared)


def _new_findings(book: Book, runner: Runner, after: int) -> Iterator[Finding]:
    kinds = runner.registry.kinds
    for number, commit in book.committed():
        if number <= after:
            continue
        known = {_identity(finding) for finding in waived_or_not(commit.verdict)}
        now = judged_now(book, runner, number, committed_draft(book, number))
        own = (waived.finding for waived in now.waived if waived.reason == AUTHORSHIP)
        for finding in (*now.findings, *own):
            grave = finding.blocks or "contradiction" in kinds[finding.kind].tags
            if grave and finding.related and _identity(finding) not in known:
                yield finding


def _identity(finding: Finding) -> tuple[str, ...]:
    return (finding.kind, finding.quote, *(other.quote for other in finding.related))
