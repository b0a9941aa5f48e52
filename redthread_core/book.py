"""The state of a book, derived from its plan and its journal and from nothing else."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from attrs import evolve, field, frozen

from redthread_core.facts import Fact, FactKind, Ledger, Source
from redthread_core.history import History
from redthread_core.journal import Entry, Journal
from redthread_core.ladder import Step
from redthread_core.records import from_data
from redthread_core.scene import Scene
from redthread_core.story import Plan, SceneSpec, Story
from redthread_core.text import Text
from redthread_core.verdict import Authorship, Verdict, Waiver

COMMIT, WAIVER, PIN, RETRACT, ALIAS = "commit", "waiver", "pin", "retract", "alias"


#: A thread carries at most this many debts, the newest, so that briefs stay short.
DEBTS_CARRIED = 2


@frozen
class Owed:
    thread: str
    obligation: str
    status: Literal["confirmed", "unmet", "not judged"]


@frozen
class Commit:
    """A scene's entry in the journal."""

    scene: str
    words: int
    verdict: Verdict
    #: The state that each thread arrived in.
    turns: Mapping[str, str] = field(factory=dict, hash=False)
    steps: tuple[Step, ...] = ()
    #: The sentences that the author wrote, and whether the author has had a hand in it at all.
    authored: tuple[str, ...] = ()
    edited: bool = False
    provenance: Mapping[str, Any] = field(factory=dict, hash=False)
    owed: tuple[Owed, ...] = ()


def cast_sheet(story: Story) -> Iterator[Fact]:
    for character in story.cast:
        for trait, value in character.traits.items():
            yield Fact(character.name, trait, value, FactKind.DETAIL, source=Source.AUTHOR)


def planned_turns(spec: SceneSpec) -> dict[str, str]:
    return {transition.thread: transition.to for transition in spec.transitions if transition.to}


class Book:
    def __init__(self, plan: Plan, journal: Journal) -> None:
        self.plan = plan
        self.journal = journal
        self._texts: dict[str, Text] = {}
        #: How often each scene has been committed, undone commits included.
        self.versions = Counter(
            e.data[COMMIT]["scene"] for e in journal.entries if e.type == COMMIT
        )
        self._derive()

    def record(self, entry_type: str, data: Mapping[str, Any]) -> Entry:
        """Add one of the author's entries. Scenes come in only through the gate."""
        if entry_type == COMMIT:
            raise ValueError("only the gate commits a scene")
        entry = self.journal.append(entry_type, data)
        self._derive()
        return entry

    def replan(self, plan: Plan) -> None:
        written = [spec.id for spec in self.plan.scenes[: len(self._history)]]
        same_past = written == [spec.id for spec in plan.scenes[: len(written)]]
        self._unbroken = 0
        same_story, self.plan = plan.story == self.plan.story, plan
        if not (same_past and same_story):
            self._restart_history()

    def commit_at(self, number: int) -> Commit | None:
        in_plan = 1 <= number <= len(self.plan.scenes)
        return self.commits.get(self.plan.scenes[number - 1].id) if in_plan else None

    def committed(self) -> Iterator[tuple[int, Commit]]:
        """The committed scenes that are still in the plan, in story order."""
        for number, spec in enumerate(self.plan.scenes, 1):
            if spec.id in self.commits:
                yield number, self.commits[spec.id]

    def gap(self) -> int | None:
        """The number of the first scene that is not committed."""
        while self.commit_at(self._unbroken + 1):
            self._unbroken += 1
        return self._unbroken + 1 if self._unbroken < len(self.plan.scenes) else None

    def text(self, commit: Commit) -> Text:
        name = commit.verdict.text_hash
        if name not in self._texts:
            self._texts[name] = Text(self.journal.fetch(name))
        return self._texts[name]

    def thread_states(self, before: int | None = None) -> dict[str, str]:
        """The furthest state to which the committed scenes have brought each thread."""
        threads = {thread.id: thread for thread in self.plan.story.threads}
        states = {name: thread.states[0] for name, thread in threads.items()}
        for spec in self.plan.scenes[: before and before - 1] if threads else ():
            for name, state in self.turns_made(spec).items():
                states[name] = max(states[name], state, key=threads[name].rank)
        return states

    def turns_made(self, spec: SceneSpec) -> Mapping[str, str]:
        """The turns that a scene was committed with, whatever its spec says now."""
        turns = self.commits[spec.id].turns if spec.id in self.commits else {}
        threads = self.plan.story.threads
        known = (
            any(t.id == name and to in t.states for t in threads) for name, to in turns.items()
        )
        # If the author has since renamed a thread or a state, only the plan has the new name.
        return turns if all(known) else planned_turns(spec)

    def debts(self, thread: str, before: int) -> tuple[int, list[str]]:
        """A thread's last committed scene before `before`, and what it left unmet."""
        for number in range(before - 1, 0, -1):
            in_thread = any(t.thread == thread for t in self.plan.scenes[number - 1].transitions)
            if in_thread and (commit := self.commit_at(number)):
                unmet = [
                    o.obligation for o in commit.owed if (o.thread, o.status) == (thread, "unmet")
                ]
                return number, unmet[-DEBTS_CARRIED:]
        return 0, []

    def ledger(self) -> Ledger:
        last = max((number for number, _ in self.committed()), default=0)
        return self._history_before(last + 1).view().ledger

    def scene(self, number: int, text: Text) -> Scene:
        """`text` in the place of scene `number`, knowing no fact from any later scene."""
        following = self.commit_at(number + 1)
        threads = [transition.thread for transition in self.plan.scenes[number - 1].transitions]
        return Scene(
            text,
            self._history_before(number).view(),
            cast=self._cast,
            language=self.plan.story.voice.language,
            voice=self.plan.story.voice,
            last=number == len(self.plan.scenes),
            following=self.text(following) if following else None,
            debts=tuple((t, debt) for t in threads for debt in self.debts(t, number)[1]),
            planned=self.plan,
        )

    def authorship(self, number: int) -> Authorship:
        commit = self.commit_at(number)
        waivers = self._waivers.get(self.plan.scenes[number - 1].id, ())
        if commit is None:
            return Authorship(waivers)
        return Authorship(waivers, frozenset(commit.authored), commit.edited)

    def stated(self) -> Iterator[tuple[str, Fact, bool]]:
        """Every fact as it was stated, with its scene's id and whether it has been retracted."""
        for scene_id in ("", *self.plan.numbers):
            for fact in self._facts_of(scene_id):
                yield scene_id, fact, fact.id in self._retracted

    def _facts_of(self, scene_id: str) -> tuple[Fact, ...]:
        commit = self.commits.get(scene_id)
        read = commit.verdict.facts if commit else () if scene_id else cast_sheet(self.plan.story)
        return (*read, *self._pinned.get(scene_id, ()))

    def admit(self, entry: Entry, text: Text) -> None:
        """Take in a commit that the gate has just written."""
        commit = from_data(entry.data["commit"], Commit)
        self.commits[commit.scene] = commit
        self.versions[commit.scene] += 1
        self._texts[text.hash] = text
        if self.plan.numbers[commit.scene] <= len(self._history):
            self._restart_history()

    def _derive(self) -> None:
        self.commits: dict[str, Commit] = {}
        #: The scenes up to this one are known to be committed.
        self._unbroken = 0
        self._waivers: dict[str, tuple[Waiver, ...]] = {}
        self._pinned: dict[str, list[Fact]] = {}
        self._retracted: set[str] = set()
        self._aliases: dict[str, str] = {}
        for entry in self.journal.live():
            data = entry.data
            if entry.type == COMMIT:
                self.commits[data["commit"]["scene"]] = from_data(data["commit"], Commit)
            elif entry.type == WAIVER:
                earlier = self._waivers.get(data["scene"], ())
                self._waivers[data["scene"]] = (*earlier, from_data(data["waiver"], Waiver))
            elif entry.type == PIN:
                fact = from_data(data["fact"], Fact)
                others = [f for f in self._pinned.get(data["scene"], ()) if f.id != fact.id]
                self._pinned[data["scene"]] = [*others, fact]
                self._retracted.discard(fact.id)
            elif entry.type == RETRACT:
                self._retracted.add(data["fact"])
            elif entry.type == ALIAS:
                self._aliases[data["alias"]] = data["entity"]
        self._restart_history()

    def _restart_history(self) -> None:
        story = self.plan.story
        aliases = {alias: c.name for c in story.cast for alias in (c.name, *c.aliases)}
        standing = [fact for fact in self._facts_of("") if fact.id not in self._retracted]
        self._history = History(standing, aliases | self._aliases)
        self._cast = tuple(
            evolve(c, aliases=(*(c.aliases or (c.name,)), *more)) if more else c
            for c in story.cast
            for more in [[alias for alias, name in self._aliases.items() if name == c.name]]
        )

    def _history_before(self, number: int) -> History:
        if len(self._history) >= number:
            self._restart_history()
        for spec in self.plan.scenes[len(self._history) : number - 1]:
            commit, at = self.commits.get(spec.id), len(self._history) + 1
            facts = self._facts_of(spec.id)
            standing = [evolve(f, scene=at) for f in facts if f.id not in self._retracted]
            self._history.append(self.text(commit) if commit else Text(""), standing)
        return self._history
