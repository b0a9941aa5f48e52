"""The scene state machine: draft, check, repair, read facts, gate, commit."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any

from attrs import evolve, field, frozen

from redthread_core import gate
from redthread_core.book import Book, Commit
from redthread_core.declarations import Need, Rung
from redthread_core.facts import Fact
from redthread_core.findings import Kind
from redthread_core.ladder import Judged, Ladder, Step
from redthread_core.model import Model
from redthread_core.runner import Runner
from redthread_core.scene import Scene
from redthread_core.scene_record import Record
from redthread_core.story import SceneSpec
from redthread_core.text import Text, words_in
from redthread_core.verdict import Authorship, Verdict

#: How often the model's findings may send a draft back to the ladder.
RETURNS_TO_LADDER = 2


class Stage(StrEnum):
    DRAFT = "draft"
    CHECK = "check"
    REPAIR = "repair"
    READ = "read"
    GATE = "gate"
    COMMIT = "commit"


@frozen
class Draft:
    text: str
    provenance: Mapping[str, Any] = field(factory=dict, hash=False)
    #: What the writer was told, so that checks can notice it being handed back.
    instructions: str = ""
    #: The author's part in it.
    author: Authorship = field(factory=Authorship)
    #: What a model read in an earlier version. Those whose quotes survive still count.
    facts: tuple[Fact, ...] = ()
    records: tuple[Record, ...] = ()
    #: The spec that it was written to, where the book so far had overtaken the plan's.
    spec: SceneSpec | None = None
    conversation: tuple[str, ...] = ()


#: Given the scene with no text yet, writes it.
Drafter = Callable[[Scene], Draft]


@frozen
class Candidate:
    """A draft after its repairs, with its verdict. It has left no trace in the book."""

    draft: Draft
    verdict: Verdict
    steps: tuple[Step, ...] = ()

    @property
    def passes(self) -> bool:
        return self.verdict.passes and bool(words_in(self.draft.text))


class Observer:
    """Is told of progress, and cannot change the outcome."""

    def stage(self, stage: Stage, verdict: Verdict | None) -> None:
        """A stage has ended."""

    def step(self, step: Step, state: Judged) -> None:
        """A rung has been tried, leaving the draft in `state`."""


@frozen
class Pipeline:
    """Takes one book's scenes through the stages."""

    book: Book
    runner: Runner
    writer: Model | None = None
    observer: Observer = field(factory=Observer)
    #: Whether MINOR findings that ask for a repair get one.
    best_effort: bool = True
    #: Whether a rung may be tried on a MINOR finding of a kind.
    worth_trying: Callable[[Rung, Kind], bool] = lambda rung, kind: True

    def prepare(self, number: int, drafter: Drafter, *, repair: bool = True) -> Candidate:
        gate.require_ready(self.book, number)
        blank = self.book.scene(number, Text(""))
        draft = drafter(blank)
        self.observer.stage(Stage.DRAFT, None)
        scene = evolve(blank, text=Text(draft.text.strip()), instructions=draft.instructions)
        scene = evolve(scene, conversation=draft.conversation)
        if draft.spec:
            scene = evolve(scene, planned=scene.plan.replacing(number, draft.spec))
        state, steps = self._refine(scene, draft, repair)
        verdict = evolve(state.verdict, basis=gate.basis(self.book, number, self.runner.registry))
        self.observer.stage(Stage.GATE, verdict)
        return Candidate(evolve(draft, text=state.scene.text.raw), verdict, steps)

    def judge(self, number: int, draft: Draft) -> Candidate:
        """Judge a finished text, and change nothing in it."""
        return self.prepare(number, lambda _: draft, repair=False)

    def commit(self, number: int, candidate: Candidate, *, keep_turns: bool = False) -> Commit:
        """`keep_turns` is for a change of wording, which must not move a thread."""
        draft = candidate.draft
        commit = gate.commit(
            self.book,
            number,
            Text(draft.text),
            candidate.verdict,
            self.runner.registry,
            steps=candidate.steps,
            author=draft.author,
            provenance=draft.provenance,
            keep_turns=keep_turns,
        )
        self.observer.stage(Stage.COMMIT, candidate.verdict)
        return commit

    def _refine(self, scene: Scene, draft: Draft, repair: bool) -> tuple[Judged, tuple[Step, ...]]:
        runner, observer = self.runner, self.observer
        waivers = (*self.book.authorship(scene.number).waivers, *draft.author.waivers)
        author = evolve(draft.author, waivers=waivers)
        by_model = {reader.id for reader in runner.registry.readers if Need.MODEL in reader.needs}
        earlier: list[Fact | Record] = [*draft.facts, *draft.records]

        def recheck(edited: Scene) -> Verdict:
            carried = (read for read in earlier if read.reader in by_model)
            return runner.judge(edited, carried=carried, author=author)

        ladder = Ladder(
            runner.registry, recheck, self.writer, author, observer.step, self.worth_trying
        )
        state = Judged(scene, recheck(scene))
        observer.stage(Stage.CHECK, state.verdict)
        for lap in range(RETURNS_TO_LADDER + 1):
            if repair:
                steps_before, before = len(ladder.steps), state
                # A model's judgement gets one round of repairs. What is left becomes a debt.
                state = ladder.climb(state, self.best_effort and lap < RETURNS_TO_LADDER)
                if len(ladder.steps) > steps_before:
                    observer.stage(Stage.REPAIR, state.verdict)
                if lap and state.scene.text == before.scene.text:
                    break  # the model has already judged exactly this text
            if not state.verdict.passes or runner.critic is None:
                break
            state = Judged(state.scene, runner.judge(state.scene, deep=True, author=author))
            observer.stage(Stage.READ, state.verdict)
            earlier = [*state.verdict.facts, *state.verdict.records]
            if not repair:
                break
        return state, tuple(ladder.steps)
