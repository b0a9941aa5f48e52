"""What a planning prompt says of a scene: the work that it has, or what it already holds."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import frozen

from redthread.memory.spoilers import as_it_opens
from redthread.resources import as_sentence
from redthread_core import Clue, Plan, SceneSpec, Story, Thread


@frozen
class SceneView:
    number: int
    spec: SceneSpec
    #: Its threads, each with what it owes them.
    work: tuple[tuple[Thread, tuple[str, ...]], ...]
    reveals: tuple[Thread, ...]
    plants: tuple[Clue, ...]
    pays: tuple[Clue, ...]

    @property
    def events(self) -> list[str]:
        return [event for _, events in self.work for event in events]

    @property
    def due(self) -> str:
        return " ".join(map(as_sentence, self.events))

    @property
    def first_due(self) -> str:
        return next(iter(self.events), "")

    @property
    def line(self) -> str:
        """What happens in it, as far as that is known."""
        return self.due if self.spec.summary in ("", self.first_due) else self.spec.summary


def views(plan: Plan, numbers: Iterable[int]) -> list[SceneView]:
    story, clues = plan.story, plan.story.clues
    reveals = [(plan.reveal_scene(thread), thread) for thread in story.threads if thread.secret]
    return [
        SceneView(
            number,
            spec := plan.scenes[number - 1],
            tuple((story.thread(turn.thread), turn.obligations) for turn in spec.transitions),
            tuple(thread for at, thread in reveals if at == number),
            tuple(clues[clue] for clue in spec.plants),
            tuple(clues[clue] for clue in spec.pays),
        )
        for number in numbers
        if 0 < number <= len(plan.scenes)
    ]


def secrets_kept(plan: Plan, number: int) -> list[tuple[Thread, int]]:
    """The threads whose secrets are not out when a scene begins, and the scene of each reveal."""
    due = ((thread, plan.reveal_scene(thread) or 0) for thread in plan.story.threads)
    return [(thread, at) for thread, at in due if thread.secret and at >= number]


def blind_until(plan: Plan, discreet: bool) -> int:
    """The first scene that a model may plan with the main secret in view."""
    reveals = [at for thread, at in secrets_kept(plan, 1) if thread.main]
    return 1 if discreet else max(reveals, default=1)


@frozen
class Sight:
    """What a model may see of the rest of the book while it plans scenes `first` to `last`."""

    plan: Plan
    first: int
    last: int
    discreet: bool

    @property
    def blind(self) -> bool:
        return self.last < blind_until(self.plan, self.discreet)

    @property
    def story(self) -> Story:
        return as_it_opens(self.plan.story) if self.blind else self.plan.story

    @property
    def secrets(self) -> list[tuple[Thread, int]]:
        return [] if self.blind else secrets_kept(self.plan, self.first)

    def later(self, scenes: int) -> list[SceneView]:
        end = self.last + 1 + scenes
        if self.blind:
            end = min(end, blind_until(self.plan, self.discreet))
        return views(self.plan, range(self.last + 1, end))


def by_chapter(plan: Plan, numbers: Iterable[int]) -> list[list[int]]:
    chapters: dict[int, list[int]] = {}
    for number in numbers:
        chapters.setdefault(plan.scenes[number - 1].chapter, []).append(number)
    return list(chapters.values())
