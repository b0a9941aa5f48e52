"""What the checks made of a manuscript or a run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from redthread.checking.chapters import Chapter, chapters_in
from redthread.checking.places import place_of
from redthread.checking.waivers import OF_NAMES, finding_id
from redthread.manuscript.inline import shown_in
from redthread.manuscript.omissions import Omission
from redthread.manuscript.structure.sections import Section
from redthread.memory.bible.names import Entry, Names
from redthread_core import Character, Fact, Finding, Related, Scene, Text
from redthread_core.registry import Registry
from redthread_core.verdict import Authorship, Status, Verdict, Waived, overall

#: A short quote is shown with about this many characters on either side.
CONTEXT = 45


@frozen
class News:
    """How a review differs from that of an earlier draft."""

    #: That draft's file name, and when it was checked.
    name: str
    time: str
    new: frozenset[Finding]
    #: A line for each finding that it had, and this has not.
    gone: tuple[str, ...]


@frozen
class Review:
    title: str
    sections: tuple[Section, ...]
    cast: tuple[Character, ...]
    #: One for each section.
    verdicts: tuple[Verdict, ...]
    scenes: Sequence[Scene]
    registry: Registry
    author: Authorship = field(factory=Authorship)
    left_out: tuple[Omission, ...] = ()
    names: Names = field(factory=Names)
    #: Where the facts that are in no scene come from.
    authors_file: str = "story.toml"
    #: The scenes that were asked about, unless that was all of them.
    focus: frozenset[int] = frozenset()
    #: Whether some kinds of finding, or the old ones, have been left out.
    sifted: bool = False
    news: News | None = None

    @cached_property
    def chapters(self) -> tuple[Chapter, ...]:
        return chapters_in(self.sections)

    @cached_property
    def _scene_names(self) -> dict[int, str]:
        return {
            number: chapter.title + f", scene {place}" * bool(chapter.scenes[1:])
            for chapter in self.chapters
            for place, number in enumerate(chapter.scenes, 1)
        }

    @cached_property
    def _first_lines(self) -> dict[int, int]:
        """For each scene, where its chapter begins."""
        return {n: self.line(one.scenes[0], 0) for one in self.chapters for n in one.scenes}

    @cached_property
    def _chapters_by_file(self) -> Counter[Path]:
        return Counter(file for file, _ in {(one.file, one.chapter) for one in self.sections})

    @cached_property
    def _doubted(self) -> set[str]:
        return {finding.about for finding in self.findings if finding.kind in OF_NAMES}

    @property
    def texts(self) -> list[Text]:
        return [section.text for section in self.sections]

    @property
    def words(self) -> int:
        return sum(section.text.word_count for section in self.sections)

    @property
    def findings(self) -> list[Finding]:
        return [finding for verdict in self.verdicts for finding in verdict.findings]

    @property
    def waived(self) -> list[Waived]:
        return [waived for verdict in self.verdicts for waived in verdict.waived]

    @property
    def facts(self) -> list[Fact]:
        return [fact for verdict in self.verdicts for fact in verdict.facts]

    @property
    def passes(self) -> bool:
        return all(verdict.passes for verdict in self.verdicts)

    @property
    def checks(self) -> list[Status]:
        by_id: dict[str, list[Status]] = {}
        # Most verdicts share one tuple. The last of each keeps its place, which decides ties.
        distinct = {id(verdict.checks): verdict.checks for verdict in reversed(self.verdicts)}
        for statuses in reversed(distinct.values()):
            for status in statuses:
                by_id.setdefault(status.id, []).append(status)
        return list(map(overall, by_id.values()))

    def line(self, scene: int, offset: int) -> int:
        return self.sections[scene - 1].line_at(offset) if 0 < scene <= len(self.sections) else 0

    def place(self, scene: int, offset: int) -> str:
        if not 0 < scene <= len(self.sections):
            return self.authors_file
        section, line = self.sections[scene - 1], self.line(scene, offset)
        if section.in_lines:
            return f"{section.file}:{line}" + f" ({section.document})" * bool(section.document)
        one_file = len(self._chapters_by_file) == 1
        divided = one_file or self._chapters_by_file[section.file] > 1
        name = section.document or (divided and section.chapter) or section.file.name
        if name == section.chapter and section.blocks:
            line -= self._first_lines[scene] - 1
            name = name if one_file or section.document else f"{section.file.name}, {name}"
        return f"{name}, paragraph {line}"

    def scene_name(self, scene: int) -> str:
        """As its author would find it, such as "Chapter Four, scene 2"."""
        return self._scene_names.get(scene, self.authors_file)

    def worded(self, finding: Finding) -> str:
        """Its message, with the scenes that it cites under their chapters' names."""
        cited = {str(other.scene) for other in finding.related if other.scene}
        return re.sub(
            r"\b[Ss]cene (\d+)\b",
            lambda found: self.scene_name(int(found[1])) if found[1] in cited else found[0],
            finding.message,
        )

    def in_context(self, place: Related) -> str:
        """A quote without its marks and, if it is only a word or two, with those round it."""
        if not 0 < place.scene <= len(self.sections):
            return place.quote
        text, start, end = self.sections[place.scene - 1].text, place.start, place.start
        end += len(place.quote)
        if text.raw[start:end] != place.quote or not place.quote:
            return self.unmarked(place.scene, place.quote)
        whole = text.sentences_around(text.span(start, end))
        first = max(whole.start, text.raw.rfind(" ", 0, max(0, start - CONTEXT)) + 1)
        last = min(whole.end, text.raw.find(" ", end + CONTEXT) % (len(text.raw) + 1))
        words = self.unmarked(place.scene, text.raw[first:last])
        return "…" * (first > whole.start) + words + "…" * (last < whole.end)

    def settled(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Those that are named more than once, without any form that may be a slip."""
        for entry in entries:
            names = [n for n in (entry.name, *entry.aliases) if self._doubted.isdisjoint(n.split())]
            if names and entry.mentions > 1:
                yield evolve(entry, name=names[0], aliases=tuple(names[1:]))

    def shown(self, scene: int, quote: str) -> str:
        """A quote as a reader sees it. Only in plain text are marks part of that."""
        verbatim = 0 < scene <= len(self.sections) and self.sections[scene - 1].verbatim
        return quote if verbatim else self.unmarked(scene, quote)

    def unmarked(self, scene: int, quote: str) -> str:
        if not 0 < scene <= len(self.sections):
            return quote
        text = self.sections[scene - 1].text
        if not re.search(r"[*_\\]", quote) or (start := text.raw.find(quote)) < 0:
            return quote
        marks = text.derive(_marks)
        return "".join(letter for at, letter in enumerate(quote, start) if at not in marks)

    def as_json(self) -> dict[str, Any]:
        return {
            "words": self.words,
            "scenes": sum(bool(section.blocks) for section in self.sections),
            "checks": [{"id": s.id, "status": s.status, "reason": s.reason} for s in self.checks],
            "findings": [self._finding_json(finding) for finding in self.findings],
            "waived": [self._finding_json(w.finding) | {"reason": w.reason} for w in self.waived],
            "left_out": [
                {"what": one.what, "words": one.words, "files": one.places} for one in self.left_out
            ],
            "records": [
                {
                    "scene": number,
                    "summary": record.summary,
                    "present": record.present,
                    "quotes": [self.shown(number, claim.quote) for claim in record.claims],
                }
                for number, verdict in enumerate(self.verdicts, 1)
                for record in verdict.records
            ],
        }

    def _source_json(self, scene: int) -> dict[str, str]:
        if not 0 < scene <= len(self.sections):
            return {"file": self.authors_file, "document": "", "chapter": ""}
        section = self.sections[scene - 1]
        return {"file": str(section.file), "document": section.document, "chapter": section.chapter}

    def _finding_json(self, finding: Finding) -> dict[str, Any]:
        return {
            "id": finding_id(finding),
            **self._source_json(finding.scene),
            "kind": finding.kind,
            "severity": finding.severity,
            "message": finding.message,
            "scene": finding.scene,
            "line": self.line(finding.scene, place_of(finding).start),
            "quote": self.shown(finding.scene, finding.quote),
            "related": [
                {
                    **self._source_json(other.scene),
                    "scene": other.scene,
                    "line": self.line(other.scene, other.start),
                    "quote": self.shown(other.scene, other.quote),
                }
                for other in finding.related
            ],
        }


def waived_or_not(judged: Review | Verdict) -> tuple[Finding, ...]:
    """Every finding, with the waived ones last."""
    return (*judged.findings, *(waived.finding for waived in judged.waived))


def _marks(text: Text) -> set[int]:
    """The offsets of the characters that only mark others."""
    marks: set[int] = set()
    for paragraph in text.paragraphs:
        at = 0
        for start, end, _ in (*shown_in(paragraph.text), (len(paragraph.text), 0, False)):
            marks.update(range(paragraph.start + at, paragraph.start + start))
            at = end
    return marks
