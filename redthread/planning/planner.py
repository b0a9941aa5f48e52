"""The order of planning: world, cast, threads, scenes, sharpening, mending."""

from __future__ import annotations

from collections.abc import Callable

from redthread.planning import bible, scenes
from redthread.planning.asking import Planner
from redthread.planning.schedule import scene_count, schedule
from redthread_core import Plan, Story
from redthread_core.plan_ladder import mend
from redthread_core.runner import Runner


def make_plan(
    planner: Planner, story: Story, words: int, runner: Runner, notify: Callable[[str], None]
) -> Plan:
    threads, specs = schedule(words, scene_count(words), planner.seed)
    notify(f"plan: {len(specs)} scenes and {len(threads)} threads for {words:,} words")
    story = bible.with_world(planner, story)
    story = bible.with_cast(planner, story, size=len(threads) + 1)
    notify(f"plan: {story.title!r}, with {', '.join(c.name for c in story.cast)}")
    plan = Plan(bible.with_threads(planner, story, threads), specs)
    numbers = range(1, len(specs) + 1)
    for number in numbers:
        plan = plan.replacing(number, scenes.filled(planner, plan, number))
        notify(f"plan: scene {number}/{len(specs)}: {plan.scenes[number - 1].summary}")
    plan, steps = mend(scenes.sharpened(planner, plan, numbers), runner)
    for step in steps:
        notify(f"plan: mended {step.kind} ({step.rung})")
    return plan
