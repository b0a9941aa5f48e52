"""Run every check over every scene of a manuscript or a run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from attrs import evolve, field, frozen

from redthread.checking.voice import infer_voice
from redthread.checking.waivers import finding_id
from redthread.events import SceneChecked
from redthread.manuscript.blocks import Block, runs_of
from redthread.manuscript.language import guess_language
from redthread.manuscript.reading import Manuscript
from redthread.manuscript.structure import Section
from redthread.memory.cast import infer_cast
from redthread.monitor import Monitor
from redthread_core import Character, Fact, Finding, InputError, Scene, Text
from redthread_core.book import Book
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
    scenes: tuple[Scene, ...]
    registry: Registry
    author: Authorship = field(factory=Authorship)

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
        for verdict in self.verdicts:
            for status in verdict.checks:
                by_id.setdefault(status.id, []).append(status)
        return list(map(overall, by_id.values()))

    def line(self, scene: int, offset: int) -> int:
        return self.sections[scene - 1].line_at(offset) if 0 < scene <= len(self.sections) else 0

    def place(self, scene: int, offset: int) -> str:
        if not 0 < scene <= len(self.sections):
            return "story.toml"
        section, line = self.sections[scene - 1], self.line(scene, offset)
        if section.in_lines:
            return f"{section.file}:{line}"
        return f"{section.chapter or section.file.name}, paragraph {line}"

    def shown(self, scene: int, quote: str) -> str:
        """A quote as its source has it: only a text file has marks for italics."""
        marked = not 0 < scene <= len(self.sections) or self.sections[scene - 1].in_lines
        return quote if marked else "".join(words for words, _ in runs_of(quote)).replace("*", "")

    def as_json(self) -> dict[str, Any]:
        return {
            "words": self.words,
            "scenes": sum(bool(section.blocks) for section in self.sections),
            "checks": [{"id": s.id, "status": s.status, "reason": s.reason} for s in self.checks],
            "findings": [self._finding_json(finding) for finding in self.findings],
            "waived": [self._finding_json(w.finding) | {"reason": w.reason} for w in self.waived],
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

    def _finding_json(self, finding: Finding) -> dict[str, Any]:
        return {
            "id": finding_id(finding),
            "file": str(self.sections[finding.scene - 1].file),
            "kind": finding.kind,
            "severity": finding.severity,
            "message": finding.message,
            "scene": finding.scene,
            "line": self.line(finding.scene, finding.span.start if finding.span else 0),
            "quote": self.shown(finding.scene, finding.quote),
            "related": [
                {
                    "scene": other.scene,
                    "line": self.line(other.scene, other.start),
                    "quote": self.shown(other.scene, other.quote),
                }
                for other in finding.related
            ],
        }


def review_manuscript(
    manuscript: Manuscript, runner: Runner, monitor: Monitor, author: Authorship = NO_AUTHOR
) -> Review:
    texts = [section.text for section in manuscript.sections]
    language = guess_language(" ".join(text.raw[:2000] for text in texts[:10]))
    cast, voice = infer_cast(texts), infer_voice(texts)
    history = History(aliases={alias: c.name for c in cast for alias in c.aliases})
    scenes, verdicts = [], []
    for number, text in enumerate(texts, 1):
        monitor.stop_if_cancelled()
        scenes.append(
            Scene(
                text, history.view(), cast, language=language, voice=voice, last=text is texts[-1]
            )
        )
        verdicts.append(runner.judge(scenes[-1], deep=True, author=author))
        history.append(text, verdicts[-1].facts)
        monitor.emit(SceneChecked(number, len(texts)))
    return Review(
        manuscript.title,
        manuscript.sections,
        cast,
        tuple(verdicts),
        tuple(scenes),
        runner.registry,
        author,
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
    sections, scenes, verdicts = [], [], []
    for number, spec in enumerate(book.plan.scenes[: max(texts)], 1):
        monitor.stop_if_cancelled()
        source = texts.get(number, Text(""))
        blocks = tuple(
            Block(p.text, source.raw.count("\n", 0, p.start) + 1) for p in source.paragraphs
        )
        text = Text("\n\n".join(block.text for block in blocks))
        opens = number == 1 or book.plan.scenes[number - 2].chapter != spec.chapter
        sections.append(
            Section(text, blocks, run.copy.path(number), f"Chapter {spec.chapter}", opens)
        )
        scenes.append(book.scene(number, text))
        verdicts.append(_judged_again(book, scenes[-1], runner) if blocks else Verdict())
        monitor.emit(SceneChecked(number, max(texts)))
    return Review(
        story.title or run.path.name,
        tuple(sections),
        story.cast,
        tuple(verdicts),
        tuple(scenes),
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
