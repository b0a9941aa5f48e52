"""Findings in the order in which an author would want to read them."""

from __future__ import annotations

from itertools import groupby

from attrs import frozen

from redthread.checking.review import Review
from redthread.checking.waivers import is_slip
from redthread_core import Finding, Kind, Severity

#: A tic is this many times as frequent, over the whole book, as in any novelist.
MARKED = 1.3


@frozen
class Tic:
    words: str
    findings: tuple[Finding, ...]
    #: How often those words come in each scene.
    uses: tuple[int, ...]
    #: In 10,000 words: this book, and the novelist who uses it most.
    rate: float
    human_rate: float


@frozen
class Ranking:
    contradictions: tuple[Finding, ...]
    tics: tuple[Tic, ...]
    #: Everything else, by kind, the gravest and then the commonest first.
    groups: tuple[tuple[Kind, tuple[Finding, ...]], ...]
    #: A copy-editor's queries, by kind and then in the order of the book.
    inconsistencies: tuple[tuple[Kind, tuple[Finding, ...]], ...] = ()


def ranked(review: Review) -> Ranking:
    kinds, gravity = review.registry.kinds, list(Severity).index
    contradictions = [f for f in review.findings if is_slip(f)]
    tics = [f for f in review.findings if "tic" in kinds[f.kind].tags and f.about]
    spaced = [f" {' '.join(section.text.words)} " for section in review.sections] if tics else []

    def tic(findings: tuple[Finding, ...]) -> Tic:
        words = findings[0].about
        uses = tuple(text.count(f" {words.lower()} ") for text in spaced)
        if words[0].isupper():  # an opener, which counts only at the head of a sentence
            uses = tuple(
                s.text.narration.replace("’", "'").count(f"{words} ") for s in review.sections
            )
        human = max(finding.usual or 0 for finding in findings)
        return Tic(words, findings, uses, 10_000 * sum(uses) / review.words, human)

    by_words = groupby(sorted(tics, key=lambda f: f.about.lower()), key=lambda f: f.about.lower())
    # A phrase that only clusters in a few scenes is reported there, but is no tic of the book's.
    habits = [
        t for t in (tic(tuple(found)) for _, found in by_words) if t.rate > MARKED * t.human_rate
    ]
    placed = {id(f) for f in (*contradictions, *(f for habit in habits for f in habit.findings))}
    rest = [finding for finding in review.findings if id(finding) not in placed]
    queries: dict[Kind, list[Finding]] = {k: [] for k in kinds.values() if "consistency" in k.tags}
    for finding in rest:
        queries.get(kinds[finding.kind], []).append(finding)
    rest = [finding for finding in rest if kinds[finding.kind] not in queries]
    by_kind = groupby(
        sorted(rest, key=lambda f: (f.kind, gravity(f.severity), -len(f.quote))),
        key=lambda f: f.kind,
    )
    groups = [(kinds[kind], tuple(found)) for kind, found in by_kind]
    return Ranking(
        tuple(sorted(contradictions, key=lambda finding: gravity(finding.severity))),
        tuple(sorted(habits, key=lambda t: -len(t.findings))),
        tuple(sorted(groups, key=lambda group: (gravity(group[1][0].severity), -len(group[1])))),
        tuple((kind, tuple(found)) for kind, found in queries.items() if found),
    )
