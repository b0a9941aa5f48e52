"""Fill in what happens in each scheduled scene."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from redthread.memory.people import mentioned
from redthread.planning.asking import (
    LONGEST_PHRASE,
    LONGEST_SENTENCE,
    Planner,
    misgivings,
    opening,
    phrase,
    sentence,
    tidy,
)
from redthread.resources import data, prompt
from redthread_core import Beat, Plan, SceneSpec, Story, Transition, words_in

EARLIER_SUMMARIES = 2
#: Scenes whose beats are more abstract than this are planned again, the vaguest first.
VAGUE_OVER = 0.15
SHARPENED_SHARE = 0.15


def with_people(spec: SceneSpec, story: Story) -> SceneSpec:
    """Put the people of its threads in a scene that has no cast yet."""
    of_threads = [name for t in spec.transitions for name in story.thread(t.thread).cast]
    cast = list(spec.cast or of_threads or [character.name for character in story.cast[:2]])
    narrator = story.cast[0].name if story.voice.person == "first" and story.cast else ""
    viewpoint = spec.viewpoint or narrator or next(iter(cast), "")
    everyone = dict.fromkeys(filter(None, (viewpoint, *cast)))
    return evolve(spec, viewpoint=viewpoint, cast=tuple(everyone))


def ask_for_scene(
    planner: Planner,
    plan: Plan,
    number: int,
    *,
    key: str = "",
    vague: bool = False,
    notes: Sequence[str] = (),
) -> SceneSpec:
    """The scene with a place, beats and obligations. Its structure is not the model's to give."""
    story = plan.story
    spec = with_people(plan.scenes[number - 1], story)
    shapes = _shapes(spec, story)
    earlier = plan.scenes[max(0, number - 1 - EARLIER_SUMMARIES) : number - 1]
    question = prompt(
        "plan_scene",
        present=[story.short_name(name) for name in spec.cast],
        tense=story.voice.tense,
        number=number,
        last=number == len(plan.scenes),
        earlier=[scene.summary for scene in earlier if scene.summary],
        jobs=[_job(transition, plan, number) for transition in spec.transitions],
        fields={field: meaning for field, (meaning, _) in shapes.items()},
        vague=vague,
        notes=notes,
    )
    fields = {"place": phrase(), **{field: sentence(start) for field, (_, start) in shapes.items()}}
    stale = [beat.intent for scene in earlier for beat in scene.beats]
    answer = planner.ask(story, question, fields, f"scene {spec.id}{key}", misgivings(story, stale))
    intents = dict.fromkeys(tidy(answer[field], LONGEST_SENTENCE) for field in shapes)
    beats = tuple(beat_from(intent, spec.cast, story) for intent in intents)
    summary = beats[-1].intent
    return evolve(
        spec,
        setting=tidy(answer["place"], LONGEST_PHRASE),
        summary=summary,
        beats=beats,
        transitions=tuple(with_obligations(t, plan, number, summary) for t in spec.transitions),
    )


def _shapes(spec: SceneSpec, story: Story) -> dict[str, tuple[str, str]]:
    """Each beat to ask for: what it means, and the pattern that it opens with."""
    people = lead, *others = [story.short_name(name) for name in spec.cast]
    meanings = data("planning")["beats"]
    shapes = {"action": (meanings["action"].format(lead=lead), opening(story, [lead]))}
    if others:
        meaning = meanings["talk"].format(lead=lead, other=others[0])
        shapes["talk"] = (meaning, opening(story, others[:1], "saying", then=lead))
    shapes["outcome"] = (meanings["outcome"], opening(story, people))
    return shapes


def _job(transition: Transition, plan: Plan, number: int) -> list[str]:
    """What the planner is told of one thread. A secret stays out of it until its scene."""
    thread, stages = plan.story.thread(transition.thread), data("stages")
    stage = transition.to.rstrip("0123456789 ") or "present"
    job = [thread.name, (stages | stages["middle"]).get(stage) or stage]
    if plan.reveal_scene(thread) == number:
        job.append(thread.secret)
    if transition.to == thread.states[-1]:
        job.append(thread.payoff)
    return list(filter(None, job))


def with_obligations(transition: Transition, plan: Plan, number: int, outcome: str) -> Transition:
    thread = plan.story.thread(transition.thread)
    owed = []
    if thread.secret and plan.reveal_scene(thread) == number:
        owed.append(data("planning")["reveal"][plan.story.voice.tense].format(secret=thread.secret))
    if thread.payoff and transition.to == thread.states[-1]:
        owed.append(thread.payoff)
    if transition.to and outcome and not owed:
        owed.append(outcome)
    return evolve(transition, obligations=tuple(owed))


def beat_from(intent: str, cast: Sequence[str], story: Story) -> Beat:
    """Read who acts, and who is spoken to, off the sentence."""
    named = [name for name in mentioned(intent, story) if name in cast]
    saying = "|".join(tense["saying"] for tense in data("planning")["verbs"].values())
    speaks = re.search(rf"\b({saying})\b", intent)
    return Beat(intent, named[0] if named else "", named[1] if speaks and named[1:] else "")


def vagueness(spec: SceneSpec) -> float:
    words = [word for beat in spec.beats for word in words_in(beat.intent)]
    abstract = set(data("planning")["abstract"].split())
    return sum(word in abstract for word in words) / len(words) if words else 1.0


def ask_again_where_vague(planner: Planner, plan: Plan, numbers: Sequence[int]) -> Plan:
    """Ask again for the vaguest scenes, and keep each answer that is more concrete."""
    vaguest = sorted(numbers, key=lambda number: -vagueness(plan.scenes[number - 1]))
    for number in vaguest[: max(1, round(len(numbers) * SHARPENED_SHARE))]:
        before = vagueness(plan.scenes[number - 1])
        if before > VAGUE_OVER:
            again = ask_for_scene(planner, plan, number, key=" sharpened", vague=True)
            plan = plan.replacing(number, again) if vagueness(again) < before else plan
    return plan
