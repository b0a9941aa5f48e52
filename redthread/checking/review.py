"""Run every check over every scene of a manuscript or a run."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from attrs import evolve, field, frozen

from redthread.checking.voice import infer_voice
from redthread.checking.waivers import finding_id
from redthread.events import SceneChecked
from redthread.manuscript.blocks import Block
from redthread.manuscript.chapters import chapters_of
from redthread.manuscript.inline import shown_in
from redthread.manuscript.language import guess_language
from redthread.manuscript.omissions import Omission
from redthread.manuscript.reading import Manuscript
from redthread.manuscript.structure.sections import Section
from redthread.memory.bible.corrections import NO_CORRECTIONS, Corrections
from redthread.memory.bible.names import read_names
from redthread.monitor import Monitor
from redthread_core import Character, Fact, Finding, InputError, Scene, Story, Text
from redthread_core.book import Book, cast_sheet
from redthread_core.history import History
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.verdict import NO_AUTHOR, Authorship, Status, Verdict, Waived, overall

if TYPE_CHECKING:
    from redthread.store.run import Run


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
            return "story.toml"
        section, line = self.sections[scene - 1], self.line(scene, offset)
        if section.in_lines:
            return f"{section.file}:{line}" + f" ({section.document})" * bool(section.document)
        one_file = self.sections[0].file == self.sections[-1].file
        name = section.document or (one_file and section.chapter) or section.file.name
        return f"{name}, paragraph {line}"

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
            return {"file": "story.toml", "document": "", "chapter": ""}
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
            "line": self.line(finding.scene, finding.span.start if finding.span else 0),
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


class _Scenes(Sequence[Scene]):
    """Each scene lists every earlier text, so those lists are made only when asked for."""

    def __init__(self) -> None:
        self._scenes: list[Scene] = []
        self._texts: tuple[Text, ...] = ()

    def append(self, scene: Scene) -> None:
        self._texts = scene.past.texts
        self._scenes.append(evolve(scene, past=evolve(scene.past, texts=())))

    def __len__(self) -> int:
        return len(self._scenes)

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self))[index]
        if isinstance(at, range):
            return tuple(self[one] for one in at)
        scene = self._scenes[at]
        return evolve(scene, past=evolve(scene.past, texts=self._texts[:at]))


def _marks(text: Text) -> set[int]:
    """The offsets of the characters that only mark others."""
    marks: set[int] = set()
    for paragraph in text.paragraphs:
        at = 0
        for start, end, _ in (*shown_in(paragraph.text), (len(paragraph.text), 0, False)):
            marks.update(range(paragraph.start + at, paragraph.start + start))
            at = end
    return marks


def review_manuscript(
    manuscript: Manuscript,
    runner: Runner,
    monitor: Monitor,
    author: Authorship = NO_AUTHOR,
    corrections: Corrections = NO_CORRECTIONS,
) -> Review:
    texts = tuple(section.text for section in manuscript.sections)
    language = guess_language(" ".join(text.raw[:2000] for text in texts[:10]))
    names, voice = read_names(texts, corrections), infer_voice(texts)
    cast = names.cast
    history = History(
        cast_sheet(Story("", cast=cast)), {alias: c.name for c in cast for alias in c.aliases}
    )
    scenes, verdicts = _Scenes(), []
    for number, text in enumerate(texts, 1):
        monitor.stop_if_cancelled()
        last = number == len(texts)
        scene = Scene(
            text,
            history.view(),
            cast,
            language=language,
            voice=voice,
            last=last,
            named=names.named,
            book=texts,
        )
        scenes.append(scene)
        verdicts.append(runner.judge(scene, deep=True, author=author))
        history.append(text, verdicts[-1].facts)
        monitor.emit(SceneChecked(number, len(texts)))
    return Review(
        manuscript.title,
        manuscript.sections,
        cast,
        tuple(verdicts),
        scenes,
        runner.registry,
        author,
        manuscript.left_out,
    )


def review_run(run: Run, runner: Runner, monitor: Monitor) -> Review:
    """Judge the scenes as they stand on disk, against their specs."""
    book, story = run.book, run.book.plan.story
    if lost := run.copy.unrecorded().values():
        monitor.notice(
            f"Not checked, since the journal has no record of: {', '.join(map(str, lost))}"
        )
    edits = {edit.number: Text(edit.text) for edit in run.copy.edits()}
    texts = {number: edits.get(number) or book.text(commit) for number, commit in book.committed()}
    if not texts:
        raise InputError(
            f"{run.path} has no committed scene yet. `redthread audit` checks its plan."
        )
    sections, scenes, verdicts = [], _Scenes(), []
    chapters = {number: one for one in chapters_of(book.plan) for number in one.scenes}
    for number in range(1, max(texts) + 1):
        monitor.stop_if_cancelled()
        source = texts.get(number, Text(""))
        blocks = tuple(
            Block(p.text, source.raw.count("\n", 0, p.start) + 1) for p in source.paragraphs
        )
        text = Text("\n\n".join(block.text for block in blocks))
        chapter, file = chapters[number], run.copy.path(number)
        opens = number == chapter.scenes[0]
        part = chapter.part * opens
        sections.append(Section(text, blocks, file, chapter.heading, opens, part=part))
        scenes.append(scene := book.scene(number, text))
        verdicts.append(_judged_again(book, scene, runner) if blocks else Verdict())
        monitor.emit(SceneChecked(number, max(texts)))
    return Review(
        story.title or run.path.name,
        tuple(sections),
        story.cast,
        tuple(verdicts),
        scenes,
        runner.registry,
    )


def _judged_again(book: Book, scene: Scene, runner: Runner) -> Verdict:
    author = book.authorship(scene.number)
    verdict = runner.judge(scene, deep=True, author=author)
    # Some findings can be made only at the gate, where the brief is known.
    at_gate = [
        waived
        for commit in filter(None, [book.commit_at(scene.number)])
        for waived in commit.verdict.waived
        for waiver in author.waivers
        if waiver.excuses(waived.finding)
        and not any(waiver.excuses(w.finding) for w in verdict.waived)
    ]
    carried = (Waived(evolve(w.finding, scene=scene.number), w.reason) for w in at_gate)
    return evolve(verdict, waived=(*verdict.waived, *carried))
