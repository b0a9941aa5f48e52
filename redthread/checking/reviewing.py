"""Run every check over every scene of a manuscript or a run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

from attrs import evolve

from redthread.checking.review import Review, waived_or_not
from redthread.checking.second_core import is_worth_forking, on_two_cores
from redthread.checking.side_by_side import facts_of, for_each_scene
from redthread.checking.voice import infer_voice
from redthread.events import SceneChecked, Working
from redthread.manuscript.blocks import Block
from redthread.manuscript.chapters import chapters_of
from redthread.manuscript.language import language_of_book
from redthread.manuscript.reading import Manuscript
from redthread.manuscript.structure.sections import Section
from redthread.memory.bible.corrections import NO_CORRECTIONS, Corrections, corrections_of_run
from redthread.memory.bible.names import read_names
from redthread.monitor import Monitor
from redthread_core import Fact, Finding, InputError, Need, Scene, Severity, Story, Text
from redthread_core.book import Book, cast_sheet
from redthread_core.history import History
from redthread_core.runner import Runner
from redthread_core.verdict import AUTHORSHIP, NO_AUTHOR, Authorship, Verdict, Waived

if TYPE_CHECKING:
    from redthread.store.run import Run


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


def review_manuscript(
    manuscript: Manuscript,
    runner: Runner,
    monitor: Monitor,
    author: Authorship = NO_AUTHOR,
    corrections: Corrections = NO_CORRECTIONS,
) -> Review:
    texts = tuple(section.text for section in manuscript.sections)
    language = language_of_book(texts)
    monitor.emit(Working("finding the names"))
    names, voice = read_names(texts, corrections), infer_voice(texts)
    blank = Scene(
        Text(""), cast=names.cast, language=language, voice=voice, named=names.named, book=texts
    )

    def in_order(read: Callable[[Scene], Iterable[Fact]]) -> _Scenes:
        """Each scene, knowing what was `read` in those before it."""
        aliases = {alias: person.name for person in names.cast for alias in person.aliases}
        right = cast_sheet(Story("", cast=(*names.cast, *names.named)))
        history, scenes = History(right, aliases), _Scenes()
        for number, text in enumerate(texts, 1):
            monitor.stop_if_cancelled()
            scenes.append(
                scene := evolve(blank, text=text, past=history.view(), last=number == len(texts))
            )
            history.append(text, read(scene))
        return scenes

    def judged(runner: Runner, scene: Scene) -> Verdict:
        verdict = _without_echoes(runner.judge(scene, deep=True, author=author), runner)
        monitor.emit(SceneChecked(scene.number, len(texts)))
        return verdict

    def judged_in_order(runner: Runner, quietly: bool = False) -> list[Verdict]:
        found: list[Verdict] = []

        def judge(scene: Scene) -> Iterable[Fact]:
            found.append(runner.judge(scene, author=author) if quietly else judged(runner, scene))
            return found[-1].facts

        in_order(judge)
        return found

    if runner.critic is None:
        if is_worth_forking(sum(text.word_count for text in texts)):
            verdicts = on_two_cores(runner, judged_in_order, partial(judged_in_order, quietly=True))
        else:
            verdicts = judged_in_order(runner)
        scenes = in_order(lambda scene: verdicts[scene.number - 1].facts)
    else:
        # Once every scene has its record, none has to wait for another to be compared.
        facts = for_each_scene(facts_of, in_order(lambda _: ()), runner, monitor, "recorded")
        scenes = in_order(lambda scene: facts[scene.number - 1])
        verdicts = for_each_scene(judged, scenes, runner, monitor, "compared")
    return Review(
        manuscript.title,
        manuscript.sections,
        names.cast,
        _with_each_name_once(verdicts),
        scenes,
        runner.registry,
        author,
        manuscript.left_out,
        names,
    )


def _without_echoes(verdict: Verdict, runner: Runner) -> Verdict:
    """A slip that code has found is not reported again for a model's finding it too."""
    kinds, found = runner.registry.kinds, waived_or_not(verdict)
    by_code = [
        f
        for f in found
        if "contradiction" in kinds[f.kind].tags and "judged" not in kinds[f.kind].tags
    ]

    def is_echo(finding: Finding) -> bool:
        return "judged" in kinds[finding.kind].tags and any(
            _is_same_slip(finding, f) for f in by_code
        )

    return (
        evolve(verdict, findings=tuple(filterfalse(is_echo, verdict.findings)))
        if by_code
        else verdict
    )


def _with_each_name_once(verdicts: Sequence[Verdict]) -> tuple[Verdict, ...]:
    """A name that is spelt two ways is not reported again as one that has changed."""
    every = (finding for verdict in verdicts for finding in waived_or_not(verdict))
    spelt = {
        word
        for finding in every
        if finding.kind == "consistency_name"
        for quote in (finding.quote, *(other.quote for other in finding.related))
        for word in quote.split()
    }

    def is_echo(finding: Finding) -> bool:
        return finding.kind == "continuity_name" and finding.about in spelt

    def without_echoes(verdict: Verdict) -> Verdict:
        waived = tuple(one for one in verdict.waived if not is_echo(one.finding))
        return evolve(
            verdict, findings=tuple(filterfalse(is_echo, verdict.findings)), waived=waived
        )

    return tuple(map(without_echoes, verdicts) if spelt else verdicts)


def _is_same_slip(judged: Finding, coded: Finding) -> bool:
    here = judged.span is not None and coded.span is not None and judged.span.overlaps(coded.span)
    there = (
        ours.quote in theirs.quote or theirs.quote in ours.quote
        for ours in judged.related
        for theirs in coded.related
    )
    of_time = all(f.kind.startswith("timeline_") for f in (judged, coded))
    return here and (of_time or any(there) or (bool(coded.about) and coded.about in judged.message))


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
    sections, scenes = [], _Scenes()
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
    whole = tuple(section.text for section in sections)
    for number, text in enumerate(whole, 1):
        scenes.append(evolve(book.scene(number, text), book=whole))

    def judged(runner: Runner, scene: Scene) -> Verdict:
        monitor.stop_if_cancelled()
        verdict = _judged_again(book, scene, runner) if scene.text.raw else Verdict()
        monitor.emit(SceneChecked(scene.number, len(whole)))
        return _without_echoes(verdict, runner)

    if runner.critic is None:
        verdicts = [judged(runner, scene) for scene in scenes]
    else:
        verdicts = for_each_scene(judged, scenes, runner, monitor, "compared")
    return Review(
        story.title or run.path.name,
        tuple(sections),
        story.cast,
        _with_each_name_once(verdicts),
        scenes,
        runner.registry,
        names=read_names(whole, corrections_of_run(run.path, story)),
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
    # The author's own words hold no scene, but the author still wants to hear of their faults.
    planless = {
        k.id
        for c in runner.registry.checks
        if not c.needs & {Need.SPEC, Need.STORY}
        for k in c.kinds
    }
    own = [w for w in verdict.waived if w.reason == AUTHORSHIP and w.finding.kind in planless]
    return evolve(
        verdict,
        findings=(*verdict.findings, *(evolve(w.finding, severity=Severity.MINOR) for w in own)),
        waived=(*verdict.waived, *carried),
    )
