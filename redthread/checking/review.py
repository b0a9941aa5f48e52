"""Run every check over every scene of a manuscript or a run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from redthread.checking.cast import infer_cast
from redthread.checking.voice import infer_voice
from redthread.language import guess_language
from redthread.manuscript.blocks import Block
from redthread.manuscript.reading import Manuscript
from redthread.manuscript.structure import Section
from redthread.run.folder import Run
from redthread_core import Character, Fact, Finding, InputError, Scene, Text
from redthread_core.history import History
from redthread_core.runner import Runner
from redthread_core.verdict import Status, Verdict, Waived


@frozen
class Review:
    title: str
    sections: tuple[Section, ...]
    cast: tuple[Character, ...]
    #: One for each section.
    verdicts: tuple[Verdict, ...]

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
        """A check has failed if it failed anywhere, and has run if it ran anywhere."""
        by_id: dict[str, list[Status]] = {}
        for verdict in self.verdicts:
            for status in verdict.checks:
                by_id.setdefault(status.id, []).append(status)
        order = ("failed", "ran", "skipped")
        return [min(reversed(all_), key=lambda s: order.index(s.status)) for all_ in by_id.values()]

    def line(self, scene: int, offset: int) -> int:
        return self.sections[scene - 1].line_at(offset) if 0 < scene <= len(self.sections) else 0

    def as_json(self) -> dict[str, Any]:
        return {
            "words": self.words,
            "scenes": sum(bool(section.blocks) for section in self.sections),
            "checks": [{"id": s.id, "status": s.status, "reason": s.reason} for s in self.checks],
            "findings": [self._finding_json(finding) for finding in self.findings],
        }

    def _finding_json(self, finding: Finding) -> dict[str, Any]:
        return {
            "kind": finding.kind,
            "severity": finding.severity,
            "message": finding.message,
            "scene": finding.scene,
            "line": self.line(finding.scene, finding.span.start if finding.span else 0),
            "quote": finding.quote,
            "related": [
                {
                    "scene": other.scene,
                    "line": self.line(other.scene, other.start),
                    "quote": other.quote,
                }
                for other in finding.related
            ],
        }


def review_manuscript(manuscript: Manuscript, runner: Runner) -> Review:
    sections: Sequence[Section] = manuscript.sections
    language = guess_language(" ".join(section.text.raw[:2000] for section in sections[:10]))
    texts = [section.text for section in sections]
    cast, voice = infer_cast(texts), infer_voice(texts)
    history = History(aliases={alias: c.name for c in cast for alias in c.aliases})
    verdicts = []
    for section in sections:
        scene = Scene(
            section.text,
            history.view(),
            cast,
            language=language,
            voice=voice,
            last=section is sections[-1],
        )
        verdicts.append(runner.judge(scene, deep=True))
        history.append(section.text, verdicts[-1].facts)
    return Review(manuscript.title, manuscript.sections, cast, tuple(verdicts))


def review_run(run: Run, runner: Runner) -> Review:
    """Judge the scenes as they stand on disk, against their specs."""
    book = run.book
    edits = {edit.number: Text(edit.text) for edit in run.copy.edits()}
    texts = {number: edits.get(number) or book.text(commit) for number, commit in book.committed()}
    if not texts:
        raise InputError(
            f"{run.path} has no committed scene yet. `redthread audit` checks its plan."
        )
    sections, verdicts = [], []
    for number, spec in enumerate(book.plan.scenes[: max(texts)], 1):
        text = (
            Text("\n\n".join(p.text for p in texts[number].paragraphs))
            if number in texts
            else Text("")
        )
        source = texts.get(number, text)
        blocks = tuple(
            Block(p.text, source.raw.count("\n", 0, p.start) + 1) for p in source.paragraphs
        )
        opens = number == 1 or book.plan.scenes[number - 2].chapter != spec.chapter
        sections.append(
            Section(text, blocks, run.copy.path(number), f"Chapter {spec.chapter}", opens)
        )
        author = book.authorship(number)
        verdicts.append(
            runner.judge(book.scene(number, text), deep=True, author=author)
            if blocks
            else Verdict()
        )
    story = book.plan.story
    return Review(story.title or run.path.name, tuple(sections), story.cast, tuple(verdicts))
