"""story.toml and plan.toml."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve, frozen

from redthread.config import toml_files
from redthread.config.toml_files import Place
from redthread.phrasing import did_you_mean
from redthread_core import Plan, SceneSpec, Story, Thread
from redthread_core.records import to_data

STORY, PLAN = "story.toml", "plan.toml"
SCENE_WORDS = range(20, 20_001)
Mistakes = Iterator[tuple[Place, str]]


@frozen
class _PlanFile:
    scene: tuple[SceneSpec, ...]


def read_plan(folder: Path) -> Plan:
    story = toml_files.load(folder / STORY, Story)
    if found := list(_story_mistakes(story)):
        raise toml_files.mistakes(folder / STORY, found)
    scenes = toml_files.load(folder / PLAN, _PlanFile).scene
    plan = Plan(story, tuple(_with_full_names(spec, story) for spec in scenes))
    if found := list(_plan_mistakes(plan)):
        raise toml_files.mistakes(folder / PLAN, found)
    return plan


def story_toml(story: Story) -> str:
    return toml_files.dumps(to_data(story), "What the book is about. Edit, then run `audit`.")


def plan_toml(scenes: Sequence[SceneSpec]) -> str:
    header = (
        "The scenes, in order. Edit, then run `audit`. A written scene must keep its id.\n"
        "# Add `locked = true` to a scene that you change, and no planner will change it back."
    )
    # One at a time, since tomlkit's document of a long plan takes many times its text's memory.
    return toml_files.dumps([{"scene": [to_data(spec)]} for spec in scenes], header)


def _with_full_names(spec: SceneSpec, story: Story) -> SceneSpec:
    """Let the plan call people by an alias, in any case."""
    names = {alias.casefold(): c.name for c in story.cast for alias in (*c.aliases, c.name)}

    def full(name: str) -> str:
        return names.get(name.strip().casefold(), name)

    beats = tuple(evolve(beat, who=full(beat.who), to=full(beat.to)) for beat in spec.beats)
    return evolve(
        spec,
        viewpoint=full(spec.viewpoint),
        cast=tuple(map(full, spec.cast)),
        beats=beats,
        deaths=tuple(map(full, spec.deaths)),
    )


def _unknown(place: Place, what: str, value: str, known: Sequence[str]) -> Mistakes:
    if value and value not in known:
        yield place, f"there is no {what} {value!r}; {did_you_mean(value, known)}"


def _repeated(place: Place, key: str, values: Sequence[str]) -> Mistakes:
    seen: Counter[str] = Counter()
    for index, value in enumerate(values):
        seen[value.casefold()] += 1
        if seen[value.casefold()] > 1 or not value.strip():
            yield (*place, index, key), f"{value!r} is empty or used twice; each needs its own."


def _story_mistakes(story: Story) -> Mistakes:
    names = [character.name for character in story.cast]
    yield from _repeated(("cast",), "name", names)
    yield from _repeated(("promises",), "id", [promise.id for promise in story.promises])
    yield from _repeated(("threads",), "id", [thread.id for thread in story.threads])
    for index, thread in enumerate(story.threads):
        place = ("threads", index)
        if len(thread.states) < 2 or len(set(thread.states)) < len(thread.states):
            yield (*place, "states"), "a thread needs two or more states, all different."
        yield from _unknown((*place, "reveal"), "state", thread.reveal, thread.states)
        for key, people in (("cast", thread.cast), ("known_to", thread.known_to)):
            for name in people:
                yield from _unknown((*place, key), "character", name, names)
        for at, clue in enumerate(thread.clues):
            if story.clues[clue.id] is not clue:
                yield (*place, "clues", at, "id"), f"{clue.id!r} is used twice; each needs its own."


def _plan_mistakes(plan: Plan) -> Mistakes:
    names = [character.name for character in plan.story.cast]
    threads = {thread.id: thread for thread in plan.story.threads}
    lists = {
        **dict.fromkeys(("cast", "deaths"), ("character", names)),
        **dict.fromkeys(("plants", "pays"), ("clue", list(plan.story.clues))),
        "keeps": ("promise", [promise.id for promise in plan.story.promises]),
    }
    if not plan.scenes:
        yield ("scene",), "the plan has no scenes."
    yield from _repeated(("scene",), "id", [spec.id for spec in plan.scenes])
    for index, spec in enumerate(plan.scenes):
        place = ("scene", index)
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", spec.id):
            yield (*place, "id"), "an id names a file, so use letters, digits, - and _ only."
        if spec.words not in SCENE_WORDS:
            yield (*place, "words"), f"expected {SCENE_WORDS[0]} to {SCENE_WORDS[-1]:,}."
        yield from _unknown((*place, "viewpoint"), "character", spec.viewpoint, names)
        for key, (what, known) in lists.items():
            for value in getattr(spec, key):
                yield from _unknown((*place, key), what, value, known)
        for at, beat in enumerate(spec.beats):
            yield from _unknown((*place, "beats", at, "who"), "character", beat.who, names)
            yield from _unknown((*place, "beats", at, "to"), "character", beat.to, names)
        yield from _repeated(
            (*place, "transitions"), "thread", [t.thread for t in spec.transitions]
        )
        for at, transition in enumerate(spec.transitions):
            here = (*place, "transitions", at)
            yield from _state_mistakes(here, "to", transition.thread, transition.to, threads)
            for thread_id, state in transition.requires.items():
                yield from _state_mistakes(here, "requires", thread_id, state or '""', threads)


def _state_mistakes(
    place: Place, key: str, thread_id: str, state: str, threads: dict[str, Thread]
) -> Mistakes:
    if thread_id in threads:
        yield from _unknown((*place, key), f"{thread_id} state", state, threads[thread_id].states)
    else:
        where = (*place, "thread" if key == "to" else key)
        yield from _unknown(where, "thread", thread_id, list(threads))
