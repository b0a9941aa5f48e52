"""What the checks made of one text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from attrs import field, frozen

from redthread_core.facts import Fact
from redthread_core.findings import Finding
from redthread_core.scene_record import Record
from redthread_core.spans import Span
from redthread_core.text import Text, words_in

#: The reason for which a finding in the author's own words is waived.
AUTHORSHIP = "authorship"


@frozen
class Status:
    """Whether one check or reader examined the text."""

    id: str
    status: Literal["ran", "skipped", "failed"]
    reason: str | None = None


_first_of = lru_cache(maxsize=256)(lambda statuses: statuses)


def _shared(statuses: Iterable[Status]) -> tuple[Status, ...]:
    """Most scenes of a book have the same statuses, and need only one copy."""
    return tuple(_first_of(tuple(statuses)))


def overall(statuses: Sequence[Status]) -> Status:
    """Over several runs, a check has failed if it failed in any, and has run if it ran in any."""
    return min(reversed(statuses), key=lambda s: ("failed", "ran", "skipped").index(s.status))


@frozen
class Waiver:
    """The author's dismissal of one finding. It is tied to the words, not to their offset."""

    kind: str
    quote: str
    reason: str
    #: Set to waive a habit wherever it occurs, in place of a quote.
    about: str = ""
    #: Set to waive a contradiction only with this other passage.
    against: str = ""
    #: Set to waive every finding of its kind or, with a `quote`, every one at those words.
    throughout: bool = False

    def excuses(self, finding: Finding) -> bool:
        if self.throughout and finding.kind == self.kind:
            texts = (self.quote, finding.quote, finding.about)
            phrase, quote, about = (f" {' '.join(words_in(text))} " for text in texts)
            return not self.quote or phrase in quote or phrase in about or quote in phrase
        if finding.kind != self.kind or self.about:
            return finding.kind == self.kind and finding.about == self.about
        others = [words_in(other.quote) for other in finding.related]
        same_pair = not self.against or words_in(self.against) in others
        return same_pair and words_in(finding.quote) == words_in(self.quote)


@frozen
class Waived:
    finding: Finding
    reason: str


@frozen
class Authorship:
    """What the author has taken responsibility for in one scene."""

    waivers: tuple[Waiver, ...] = ()
    #: Sentences that the author wrote. No rung may touch them.
    sentences: frozenset[str] = frozenset()
    #: The author has shaped the scene, if only by cutting, and so answers for it as a whole.
    edited: bool = False

    def spans(self, text: Text) -> tuple[Span, ...]:
        if not self.sentences:
            return ()  # without splitting the text, which every commit would pay for
        return tuple(s for s in text.sentences if s.text in self.sentences)

    def excuse(self, finding: Finding, text: Text) -> str | None:
        for waiver in self.waivers:
            if waiver.excuses(finding):
                return waiver.reason
        span = finding.span if self.edited or self.sentences else None
        own = span and (span == text.span() or any(map(span.overlaps, self.spans(text))))
        return AUTHORSHIP if own else None


NO_AUTHOR = Authorship()


@frozen
class Verdict:
    text_hash: str = ""
    checks: tuple[Status, ...] = field(default=(), converter=_shared)
    findings: tuple[Finding, ...] = ()
    waived: tuple[Waived, ...] = ()
    facts: tuple[Fact, ...] = ()
    #: The state of the book and the plugin set that it was reached under.
    basis: str = ""
    records: tuple[Record, ...] = ()

    @property
    def blocking(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.blocks)

    @property
    def failed(self) -> tuple[Status, ...]:
        return tuple(status for status in self.checks if status.status == "failed")

    @property
    def passes(self) -> bool:
        return not self.blocking and not self.failed

    @property
    def tally(self) -> str:
        ran = sum(status.status == "ran" for status in self.checks)
        return f"{ran} of {len(self.checks)} checks ran"
