"""The story so far, in a fixed number of lines however long the book."""

from __future__ import annotations

from itertools import groupby
from typing import Literal

from attrs import frozen

from redthread.memory.wording import is_much_the_same
from redthread.resources import as_sentence
from redthread_core import Plan, Record, count_words
from redthread_core.book import Book, Commit

#: The last scenes are told in full, and those of the last chapters in a line each.
NEAR_SCENES, NEAR_CHAPTERS = 3, 4
#: The chapters before those get a line each, and all the rest share this many lines.
FAR_CHAPTERS, ROLLED = 6, 6
#: A longer chapter counts as several.
CHAPTER_SCENES = 4
SUMMARY_WORDS, LINE_WORDS = 110, 35


@frozen
class Recap:
    distance: Literal["farthest", "far", "near", "last"]
    first: int
    last: int
    text: str


def record_of(commit: Commit | None) -> Record:
    """Its best record, or an empty one."""
    records = commit.verdict.records if commit else ()
    return max(records, key=lambda record: record.examined, default=Record())


def story_so_far(book: Book, number: int) -> list[Recap]:
    """Of the scenes before scene `number`, in order."""
    chapters = _chapters(book.plan, number)
    near = [n for chapter in chapters[-NEAR_CHAPTERS:] for n in chapter]
    far = chapters[:-NEAR_CHAPTERS][-FAR_CHAPTERS:]
    rest = range(1, far[0][0] if far else 1)
    stretches = (
        rest[len(rest) * n // ROLLED : len(rest) * (n + 1) // ROLLED] for n in range(ROLLED)
    )

    def gist(numbers: list[int], scenes: int) -> str:
        chosen = sorted(numbers, key=lambda n: _weight(book.plan, n), reverse=True)[:scenes]
        return " ".join(_told(book, n, full=False) for n in sorted(chosen)).strip()

    recaps = [
        *(Recap("farthest", s[0], s[-1], gist([*s], 1)) for s in stretches if s),
        *(Recap("far", chapter[0], chapter[-1], gist(chapter, 2)) for chapter in far),
        *(Recap("near", n, n, _told(book, n, full=False)) for n in near[:-NEAR_SCENES]),
        *(Recap("last", n, n, _told(book, n, full=True)) for n in near[-NEAR_SCENES:]),
    ]
    return [recap for recap in recaps if recap.text]


def _chapters(plan: Plan, number: int) -> list[list[int]]:
    runs = groupby(range(1, number), key=lambda n: plan.scenes[n - 1].chapter)
    return [
        numbers[at : at + CHAPTER_SCENES]
        for numbers in (list(run) for _, run in runs)
        for at in range(0, len(numbers), CHAPTER_SCENES)
    ]


def _weight(plan: Plan, number: int) -> tuple[int, bool, int, int]:
    spec = plan.scenes[number - 1]
    turned = [(plan.story.thread(turn.thread), turn.to) for turn in spec.transitions if turn.to]
    reveals = sum(bool(thread.secret) and state == thread.reveal for thread, state in turned)
    return reveals + len(spec.deaths), any(t.main for t, _ in turned), len(turned), spec.words


def _told(book: Book, number: int, full: bool) -> str:
    """From its record; failing that, from its plan; failing that, in its own words."""
    commit, spec = book.commit_at(number), book.plan.scenes[number - 1]
    record = record_of(commit)
    lines = [(record.summary or record.line) if full else (record.line or record.summary)]
    if not lines[0]:
        unmet = {o.obligation for o in commit.owed if o.status == "unmet"} if commit else set()
        owed = [event for turn in spec.transitions for event in turn.obligations]
        more = [event for event in owed if not is_much_the_same(event, spec.summary)]
        lines = [line for line in (spec.summary, *more) if line and line not in unmet]
    if not lines and commit:
        lines = [claim.quote for claim in record.of("quote")]
        lines = lines or [sentence.text for sentence in book.text(commit).sentences[:1]]
    told, most = " ".join(map(as_sentence, lines)), SUMMARY_WORDS if full else LINE_WORDS
    return told if count_words(told) <= most else _clipped(told, most)


def _clipped(told: str, words: int) -> str:
    spaced = told.split()
    return (" ".join(spaced[:words]) if spaced[words:] else told[: 2 * words]) + "…"
