"""The order of planning: world, cast, threads, scenes, sharpening, mending."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import evolve

from redthread.planning import bible, scenes
from redthread.planning.asking import Planner
from redthread.planning.outlined import outlined_plan, with_named_people
from redthread.planning.schedule import scene_count, schedule
from redthread.planning.wishes import Wishes
from redthread.resources import prompt
from redthread_core import Plan, SceneSpec, Story
from redthread_core.plan_ladder import mend
from redthread_core.runner import Runner

Notify = Callable[[str], None]


def make_plan(planner: Planner, wishes: Wishes, words: int, runner: Runner, notify: Notify) -> Plan:
    story = bible.with_world(planner, wishes.story(), frozenset(wishes.chosen))
    if wishes.outline:  # the author's world needs no laws of the model's
        story = evolve(story, rules=wishes.rules, setting=wishes.setting)
    plan = plotted(planner, story, wishes.outline, words, notify)
    plan = Plan(evolve(plan.story, cast=(*plan.story.cast, *wishes.departed)), plan.scenes)
    plan, steps = mend(plan, runner, uncertain=False)  # a mere warning is about the author's choice
    for step in steps:
        notify(f"plan: mended {step.kind} ({step.rung})")
    return plan


def plotted(
    planner: Planner, story: Story, outline: Sequence[SceneSpec], words: int, notify: Notify
) -> Plan:
    if outline:
        story = bible.with_cast(planner, with_named_people(story, outline), size=1)
        plan = outlined_plan(story, outline, words)
    else:
        threads, specs = schedule(words, scene_count(words), planner.seed)
        story = bible.with_cast(planner, story, size=len(threads) + 1)
        plan = Plan(bible.with_threads(planner, story, threads), specs)
    count = len(plan.scenes)
    notify(f"plan: {story.title!r}, with {', '.join(c.name for c in story.cast)}")
    notify(f"plan: {count} scenes and {len(plan.story.threads)} threads for {words:,} words")
    numbers = [number for number, spec in enumerate(plan.scenes, 1) if not spec.locked]
    for number in numbers:
        later = next((spec.summary for spec in plan.scenes[number:] if spec.locked), "")
        notes = [prompt("plan_lead_up", later=later)] if later else []
        plan = plan.replacing(number, scenes.filled(planner, plan, number, notes=notes))
        notify(f"plan: scene {number}/{count}: {plan.scenes[number - 1].summary}")
    return plan if outline else scenes.sharpened(planner, plan, numbers)
