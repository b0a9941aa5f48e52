"""Insert, move and cut scenes. A scene's id, and so its prose, goes with it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from attrs import evolve

from redthread.planning.outlined import authored_scene
from redthread_core import InputError, Plan, SceneSpec, Transition


def fresh_ids(taken: Collection[str]) -> Iterator[str]:
    folded = {name.casefold() for name in taken}
    return (f"s{n}" for n in count(len(taken) + 1) if f"s{n}" not in folded)


def inserted(plan: Plan, at: int, scene_id: str, summary: str, words: int | None) -> Plan:
    beside = plan.scenes[min(at, len(plan.scenes)) - 1]
    spec = SceneSpec(
        scene_id, words or beside.words, beside.chapter, summary=summary, day=beside.day
    )
    spec = authored_scene(spec, plan.story, beside.cast)
    return _arranged(plan, [*plan.scenes[: at - 1], spec, *plan.scenes[at - 1 :]])


def moved(plan: Plan, number: int, to: int) -> Plan:
    scenes, chapter = list(plan.scenes), plan.scenes[to - 1].chapter
    spec = scenes[number - 1]
    if spec.chapter != chapter:
        scenes = _without(plan, number)
        spec = evolve(spec, chapter=chapter, chapter_title="", chapter_heading="", part="")
    else:
        del scenes[number - 1]
    scenes.insert(to - 1, spec)
    return _arranged(plan, scenes)


def cut(plan: Plan, number: int) -> Plan:
    if len(plan.scenes) == 1:
        raise InputError("that is the plan's only scene. Insert another before you cut it.")
    return _arranged(plan, _without(plan, number))


def _without(plan: Plan, number: int) -> list[SceneSpec]:
    """The other scenes. A chapter's title stays with the chapter."""
    gone = plan.scenes[number - 1]
    return [
        evolve(
            spec,
            chapter_title=spec.chapter_title or gone.chapter_title,
            chapter_heading=spec.chapter_heading or gone.chapter_heading,
            part=spec.part or gone.part,
        )
        if spec.chapter == gone.chapter
        else spec
        for spec in plan.scenes
        if spec is not gone
    ]


def _arranged(plan: Plan, scenes: Sequence[SceneSpec]) -> Plan:
    """The author's order stands. What it makes impossible is dropped: a thread cannot go back."""
    story = evolve(plan.story, own_schedule=True)
    states = {thread.id: thread.states[0] for thread in story.threads}

    def reached(thread_id: str, state: str) -> bool:
        thread = story.thread(thread_id)
        return thread.rank(state) <= thread.rank(states[thread_id])

    def possible(turn: Transition) -> Transition:
        requires = {
            thread: state for thread, state in turn.requires.items() if reached(thread, state)
        }
        return evolve(
            turn, to="" if turn.to and reached(turn.thread, turn.to) else turn.to, requires=requires
        )

    arranged: dict[str, SceneSpec] = {}
    for spec in scenes:
        transitions = tuple(map(possible, spec.transitions))
        depends = tuple(earlier for earlier in spec.depends if earlier in arranged)
        arranged[spec.id] = evolve(spec, transitions=transitions, depends=depends)
        states |= {turn.thread: turn.to for turn in transitions if turn.to}
    return Plan(story, tuple(arranged.values()))
