"""The spec tree: what the book is about, and what each scene must do."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Literal

from attrs import field, frozen

#: The `role` of whoever says "I", and their name if the book gives them none.
NARRATOR = "the narrator"


def _read_only(mapping: Mapping[str, str]) -> Mapping[str, str]:
    return MappingProxyType(dict(mapping))


@frozen
class Character:
    name: str
    role: str = ""
    pronoun: Literal["she", "he", "they", ""] = ""
    aliases: tuple[str, ...] = ()
    #: The cast sheet, such as `eyes = "grey"`. It seeds the ledger.
    traits: Mapping[str, str] = field(factory=dict, converter=_read_only, hash=False)
    #: As the story opens. The dead are on stage only in a flashback; the absent may return.
    status: Literal["", "dead", "absent"] = ""
    want: str = ""
    speech: str = ""
    ties: str = ""

    @property
    def short_name(self) -> str:
        """What the prose usually calls them: their first alias."""
        return self.aliases[0] if self.aliases else self.name

    @property
    def own_names(self) -> tuple[str, ...]:
        """All but the bare surname, which a relative may bear too."""
        return tuple(n for n in (self.name, *self.aliases) if [n] != self.name.split()[1:][-1:])


@frozen
class Voice:
    person: Literal["first", "third"] = "third"
    tense: Literal["past", "present"] = "past"
    language: str = "en"
    samples: tuple[str, ...] = ()
    banned: tuple[str, ...] = ()


@frozen
class Promise:
    """Something that the author asked for, in the author's words."""

    id: str
    text: str
    #: A `fact` holds throughout, and `style` and `timing` say how the story is told.
    kind: Literal["person", "fact", "event", "secret", "ending", "style", "timing"] = "event"


@frozen
class Clue:
    id: str
    #: What the reader is shown, with no explanation.
    seen: str
    meaning: str = ""
    #: The innocent reading that is put on it until it is explained.
    taken_for: str = ""


@frozen
class Thread:
    """A plot line. It rests in its first state until a scene turns it, and only moves forward."""

    id: str
    name: str
    states: tuple[str, ...]
    main: bool = False
    cast: tuple[str, ...] = ()
    secret: str = ""
    #: The state in which the secret comes out; the last state if empty.
    reveal: str = ""
    payoff: str = ""
    #: The number of the scene by which the last state is due; 0 for the end of the book.
    deadline: int = 0
    #: Who knows the secret from the start, and what they say in its place.
    known_to: tuple[str, ...] = ()
    cover: str = ""
    clues: tuple[Clue, ...] = ()

    def rank(self, state: str) -> int:
        return self.states.index(state)


@frozen
class Story:
    premise: str
    title: str = ""
    author: str = ""
    setting: str = ""
    rules: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    ending: str = ""
    #: The author has arranged the scenes, so the audit only warns about their structure.
    own_schedule: bool = False
    voice: Voice = Voice()
    cast: tuple[Character, ...] = ()
    threads: tuple[Thread, ...] = ()
    #: The whole story, with its secrets.
    synopsis: str = ""
    #: When day 1 is, and the dates that matter.
    calendar: str = ""
    places: tuple[str, ...] = ()
    promises: tuple[Promise, ...] = ()

    @property
    def clues(self) -> dict[str, Clue]:
        return {clue.id: clue for thread in self.threads for clue in thread.clues}

    def short_name(self, name: str) -> str:
        return next((c.short_name for c in self.cast if c.name == name), name)

    def thread(self, thread_id: str) -> Thread:
        return next(thread for thread in self.threads if thread.id == thread_id)


@frozen
class Beat:
    """One thing that happens. `who` acts, and speaks to `to` if anyone is named."""

    intent: str
    who: str = ""
    to: str = ""


@frozen
class Transition:
    """What one scene does for one thread. Without `to`, the thread is present but stays put."""

    thread: str
    to: str = ""
    #: Preconditions: the state that each named thread must have reached.
    requires: Mapping[str, str] = field(factory=dict, converter=_read_only, hash=False)
    obligations: tuple[str, ...] = ()
    prohibitions: tuple[str, ...] = ()


@frozen
class SceneSpec:
    #: Stable: it stays with the scene when scenes are inserted, moved or cut.
    id: str
    words: int
    chapter: int = 1
    chapter_title: str = ""
    viewpoint: str = ""
    cast: tuple[str, ...] = ()
    setting: str = ""
    summary: str = ""
    #: The author's: no planner changes its summary or beats.
    locked: bool = False
    depends: tuple[str, ...] = ()
    beats: tuple[Beat, ...] = ()
    transitions: tuple[Transition, ...] = ()
    #: Counted from 1 as the story opens; 0 if it is not known.
    day: int = 0
    time: str = ""
    #: What is different when the scene is over.
    change: str = ""
    flashback: bool = False
    #: Who dies in it, or is known by its end to have died.
    deaths: tuple[str, ...] = ()
    #: The ids of the promises that it keeps, and of the clues that it plants and pays.
    keeps: tuple[str, ...] = ()
    plants: tuple[str, ...] = ()
    pays: tuple[str, ...] = ()
    #: The author's headings: its chapter's, as in "IV. {title}"; the part's it opens; and its own.
    chapter_heading: str = ""
    part: str = ""
    title: str = ""


@frozen
class Plan:
    """A story and its scenes, in order. Scenes are numbered from 1."""

    story: Story
    scenes: tuple[SceneSpec, ...] = ()

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        return MappingProxyType({spec.id: n for n, spec in enumerate(self.scenes, 1)})

    @cached_property
    def _turns(self) -> dict[str, tuple[tuple[int, str], ...]]:
        turns: dict[str, list[tuple[int, str]]] = {}
        for number, spec in enumerate(self.scenes, 1):
            for transition in spec.transitions:
                if transition.to:
                    turns.setdefault(transition.thread, []).append((number, transition.to))
        return {thread: tuple(found) for thread, found in turns.items()}

    def turns(self, thread: Thread) -> tuple[tuple[int, str], ...]:
        """Each scene that turns a thread, with the state it arrives in."""
        return self._turns.get(thread.id, ())

    def reveal_scene(self, thread: Thread) -> int | None:
        """The number of the scene in which a thread's secret is due to come out."""
        due = thread.states[thread.rank(thread.reveal or thread.states[-1]) :]
        return next((number for number, state in self.turns(thread) if state in due), None)

    def keeping(self, promise: Promise) -> int | None:
        """The number of the first scene that keeps a promise."""
        return next((n for n, spec in enumerate(self.scenes, 1) if promise.id in spec.keeps), None)

    def dead_before(self, number: int) -> set[str]:
        dead = {character.name for character in self.story.cast if character.status == "dead"}
        return dead.union(*(spec.deaths for spec in self.scenes[: number - 1]))

    def replacing(self, number: int, spec: SceneSpec) -> Plan:
        return Plan(self.story, (*self.scenes[: number - 1], spec, *self.scenes[number:]))
