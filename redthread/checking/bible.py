"""The bible of a manuscript or a run, and the file in which its author corrects it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve, frozen

from redthread.checking.opening import review_paths, run_among
from redthread.checking.review import Review
from redthread.manuscript.drafts import SavedDraft
from redthread.manuscript.reading import Hints
from redthread.memory.bible.corrections import BIBLE, Listed, add_to_file, corrections_file
from redthread.memory.bible.sheets import Sheet, sheets_of, timeline_of
from redthread.memory.bible.sorting import Sort
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread_core import TIMELINE, Fact, Source

if TYPE_CHECKING:
    from redthread.store.run import Run


@frozen
class Bible:
    #: The most mentioned first.
    sheets: tuple[Sheet, ...]
    #: In the order of the book, and without what is remembered or dreamt.
    timeline: tuple[Fact, ...]
    flashbacks: tuple[Fact, ...]
    review: Review
    #: The file that was written, if one was asked for.
    file: Path | None = None

    def of(self, sort: Sort) -> list[Sheet]:
        return [sheet for sheet in self.sheets if sheet.entry.sort == sort]

    def chapters(self, sheet: Sheet) -> list[str]:
        sections = self.review.sections
        return list(
            dict.fromkeys(filter(None, (sections[n - 1].chapter for n in sheet.entry.scenes)))
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "people": [self._sheet_json(sheet) for sheet in self.of("person")],
            "places": [self._sheet_json(sheet) for sheet in self.of("place")],
            "things": [self._sheet_json(sheet) for sheet in self.of("thing")],
            "timeline": [self._fact_json(fact) for fact in self.timeline],
            "flashbacks": [self._fact_json(fact) for fact in self.flashbacks],
        }

    def _sheet_json(self, sheet: Sheet) -> dict[str, Any]:
        entry = sheet.entry
        personal = {
            "pronoun": entry.pronoun,
            "narrator": entry.narrator,
            "ties": [self._fact_json(fact) for fact in sheet.ties],
        }
        return {
            "name": entry.name,
            "aliases": entry.aliases,
            "mentions": entry.mentions,
            **(personal if entry.sort == "person" else {}),
            "facts": [self._fact_json(fact) for fact in sheet.facts],
            "scenes": list(entry.scenes),
            "chapters": self.chapters(sheet),
        }

    def _fact_json(self, fact: Fact) -> dict[str, Any]:
        return {
            "subject": fact.subject,
            "predicate": fact.predicate,
            "object": fact.object,
            "source": fact.source,
            "certain": fact.certain,
            "scene": fact.scene,
            "line": self.review.line(fact.scene, fact.start),
            "quote": self.review.shown(fact.scene, fact.quote),
        }


def bible_of(review: Review, run: Run | None) -> Bible:
    """A run's ledger has what its model read and its author pinned, and not what was retracted."""
    facts, looking_back = review.facts, set[int]()
    if run:
        kept = (fact for fact in run.book.ledger() if fact.subject != TIMELINE)
        facts = [*kept, *(fact for fact in facts if fact.subject == TIMELINE)]
        looking_back = {n for n, spec in enumerate(run.book.plan.scenes, 1) if spec.flashback}

    def looks_back(fact: Fact) -> bool:
        return fact.scene in looking_back or (
            fact.source in (Source.MEMORY, Source.DREAM)
            and not (fact.subject == TIMELINE and fact.certain)
        )

    times = timeline_of(facts)
    return Bible(
        sheets_of(review.names, facts, review.texts),
        tuple(fact for fact in times if not looks_back(fact)),
        tuple(filter(looks_back, times)),
        review,
    )


def read_bible(paths: Sequence[Path], hints: Hints, write: bool, monitor: Monitor) -> Bible:
    run = run_among(paths)
    bible = bible_of(review_paths(paths, hints, ModelOptions(), monitor), run)
    if not write:
        return bible
    file, draft = corrections_file(*paths), SavedDraft(paths, bible.review.texts)
    draft.take_over(BIBLE, file)
    sorts: tuple[Sort, ...] = ("place", "thing") if run else ("person", "place", "thing")
    add_to_file(
        file, bible.review.title, {sort: _settled(bible, sort) for sort in sorts}, bool(run)
    )
    if not run:
        draft.stamp(file)
    return evolve(bible, file=file)


def _settled(bible: Bible, sort: Sort) -> list[Listed]:
    """A name that may be a slip is left out, since one that is in the file is never queried."""
    entries = bible.review.settled(sheet.entry for sheet in bible.of(sort))
    return [Listed(one.name, one.aliases, one.pronoun, one.narrator or None) for one in entries]
