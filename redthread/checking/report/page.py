"""Gather what the page shows. The template escapes every word of it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader

from redthread.checking.bible import bible_of
from redthread.checking.places import further_places, is_usage, place_of, span_of
from redthread.checking.ranking import ranked
from redthread.checking.report.pictures import columns_of, presence
from redthread.checking.report.threads import scene_costs, thread_paths
from redthread.checking.review import Review
from redthread.checking.style_sheet import style_sheet_of
from redthread.checking.waivers import finding_id
from redthread.manuscript.inline import shown_in
from redthread.memory.bible.sheets import in_words, is_guess
from redthread.store.run import Run
from redthread_core import Finding, Span, Text

#: So many people get a sheet, with so many facts; and so many tics get a row.
SHEETS, FACTS_EACH, TICS = 24, 6, 15
#: A longer finding is about its whole scene, and marking it would only hide the others.
LONGEST_MARK = 2000


class Note(NamedTuple):
    #: Its id, with a number after it if an earlier finding has the same.
    anchor: str
    finding: Finding


class Paragraph(NamedTuple):
    #: Its words, cut wherever a mark begins or ends: each piece, if it is italic, and its notes.
    pieces: list[tuple[str, bool, list[Note]]]
    notes: list[Note]


def render(review: Review, run: Run | None) -> str:
    pages = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    notes, columns, bible = _notes(review), columns_of(review), bible_of(review, run)
    anchors = {id(note.finding): note.anchor for note in notes}
    ranking, kinds = ranked(review), review.registry.kinds
    marks = _marks(notes)
    by_scene = defaultdict(list)
    for note in notes:
        by_scene[note.finding.scene].append(note)
    return pages.get_template("report.html").render(
        review=review,
        ranking=ranking,
        kinds=kinds,
        counts=Counter(note.finding.kind for note in notes).most_common(),
        chapters=[
            (chapter, sum(len(by_scene[number]) for number in chapter.scenes))
            for chapter in review.chapters
        ],
        paragraphs=lambda n: _paragraphs(review.sections[n - 1].text, by_scene[n], marks[n]),
        anchor_of=lambda finding: anchors[id(finding)],
        anchor_at=lambda scene, start: _paragraph_anchor(review, scene, start),
        place_of=place_of,
        is_usage=is_usage,
        columns=columns,
        presence=presence(bible, columns),
        tics=[
            (tic, [sum(tic.uses[n - 1] for n in column.scenes) for column in columns])
            for tic in ranking.tics[:TICS]
        ],
        bible=bible,
        sheets=[
            (sheet, [f for f in (*sheet.ties, *sheet.facts) if not is_guess(f)][:FACTS_EACH])
            for sheet in bible.of("person")[:SHEETS]
        ],
        in_words=in_words,
        style=style_sheet_of(review),
        checked=_checked(review),
        threads=thread_paths(run) if run else None,
        costs=scene_costs(run) if run else None,
    )


def _notes(review: Review) -> list[Note]:
    seen, notes = Counter[str](), []
    for finding in sorted(review.findings, key=lambda f: (f.scene, place_of(f).start)):
        seen[name := finding_id(finding)] += 1
        notes.append(Note(name + f"-{seen[name]}" * (seen[name] > 1), finding))
    return notes


def _marks(notes: Sequence[Note]) -> dict[int, list[tuple[Span, Note]]]:
    """The words to mark in each scene. An inconsistency has all its places marked."""
    marks = defaultdict(list)
    for note in notes:
        finding = note.finding
        if finding.span and len(finding.quote) < LONGEST_MARK:
            marks[finding.scene].append((finding.span, note))
        for place in further_places(finding):
            marks[place.scene].append((span_of(place), note))
    return marks


def _index_at(text: Text, offset: int) -> int:
    return max(0, bisect_right(text.paragraphs, offset, key=lambda one: one.start) - 1)


def _paragraph_anchor(review: Review, scene: int, start: int) -> str:
    return f"p{scene}-{_index_at(review.sections[scene - 1].text, start)}" if scene else "bible"


def _paragraphs(
    text: Text, notes: Sequence[Note], marks: Sequence[tuple[Span, Note]]
) -> Iterator[Paragraph]:
    beside, within = defaultdict(list), defaultdict(list)
    for note in notes:
        beside[_index_at(text, place_of(note.finding).start)].append(note)
    for span, note in marks:
        for index in range(_index_at(text, span.start), _index_at(text, span.end - 1) + 1):
            within[index].append((span, note))
    for index, paragraph in enumerate(text.paragraphs or [text.span()]):
        yield Paragraph(list(_pieces(paragraph, within[index])), beside[index])


def _pieces(
    paragraph: Span, marks: Sequence[tuple[Span, Note]]
) -> Iterator[tuple[str, bool, list[Note]]]:
    waiting = sorted(marks, key=lambda mark: -mark[0].start)
    cuts = sorted({edge - paragraph.start for span, _ in marks for edge in (span.start, span.end)})
    current: list[tuple[Span, Note]] = []
    for first, last, italic in shown_in(paragraph.text):
        inner = cuts[bisect_right(cuts, first) : bisect_left(cuts, last)]
        for start, end in pairwise((first, *inner, last)):
            while waiting and waiting[-1][0].start <= paragraph.start + start:
                current.append(waiting.pop())
            current = [mark for mark in current if mark[0].end > paragraph.start + start]
            yield paragraph.text[start:end], italic, [note for _, note in current]


def _checked(review: Review) -> list[tuple[tuple[str, str], list[str]]]:
    """What was looked for and what was not, by the names of the kinds."""
    kinds = {check.id: check.kinds for check in review.registry.checks}
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for status in review.checks:
        names = [kind.name for kind in kinds.get(status.id, ())]
        if names or status.status == "failed":
            found[status.status, status.reason or ""] += names or [status.id]
    return sorted(found.items())
