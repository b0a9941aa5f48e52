"""Gather what the page shows. The template escapes every word of it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from redthread.checking.bible import bible_of
from redthread.checking.ranking import ranked
from redthread.checking.report.threads import scene_costs, thread_paths
from redthread.checking.review import Review
from redthread.manuscript.inline import shown_in
from redthread.memory.bible.sheets import in_words
from redthread.store.run import Run
from redthread_core import Finding, Span

CHARACTERS, FACTS_EACH, TICS = 12, 8, 15
#: The tic map has at most this many columns; scenes are pooled to fit.
COLUMNS = 60
Numbered = tuple[int, Finding]


def render(review: Review, run: Run | None) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True
    )
    ranking = ranked(review)
    numbers = {id(finding): number for number, finding in enumerate(review.findings, 1)}
    scenes = [
        (
            section,
            list(
                _paragraphs(
                    section.text.paragraphs, [(numbers[id(f)], f) for f in verdict.findings]
                )
            ),
        )
        for section, verdict in zip(review.sections, review.verdicts, strict=True)
    ]
    checked: dict[tuple[str, str], list[str]] = defaultdict(list)
    for status in review.checks:
        checked[status.status, status.reason or ""].append(status.id)
    pool = -(-len(review.sections) // COLUMNS)
    return pages.get_template("report.html").render(
        review=review,
        ranking=ranking,
        tics=[
            (t, [sum(t.uses[n : n + pool]) for n in range(0, len(t.uses), pool)])
            for t in ranking.tics[:TICS]
        ],
        pool=pool,
        checked=sorted(checked.items()),
        scenes=scenes,
        number_of=lambda finding: numbers[id(finding)],
        kinds=Counter(finding.kind for finding in review.findings).most_common(),
        sheets=bible_of(review, run).of("person")[:CHARACTERS],
        facts_each=FACTS_EACH,
        in_words=in_words,
        threads=thread_paths(run) if run else None,
        costs=scene_costs(run) if run else None,
    )


def _paragraphs(paragraphs: Sequence[Span], findings: list[Numbered]) -> Iterator[dict[str, Any]]:
    """Each paragraph cut wherever a finding begins or ends, with the findings that begin in it."""
    for paragraph in paragraphs:
        here = [
            (n, f)
            for n, f in findings
            if (f.span.overlaps(paragraph) if f.span else paragraph is paragraphs[0])
        ]
        marked = [(f.span, f) for _, f in here if f.span and f.span.end - f.span.start < 2000]
        edges = {
            min(max(edge, paragraph.start), paragraph.end)
            for span, _ in marked
            for edge in (span.start, span.end)
        }
        cuts = sorted(edge - paragraph.start for edge in edges)
        pieces = [
            (
                paragraph.text[start:end],
                italic,
                [f for span, f in marked if span.start <= paragraph.start + start < span.end],
            )
            for first, last, italic in shown_in(paragraph.text)
            for start, end in pairwise((first, *(cut for cut in cuts if first < cut < last), last))
        ]
        yield {
            "pieces": pieces,
            "notes": [(n, f) for n, f in here if not f.span or f.span.start >= paragraph.start],
        }
