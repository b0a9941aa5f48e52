"""The order of planning: world, cast, threads, scenes, sharpening, mending."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from redthread.events import ScenePlanned
from redthread.monitor import Monitor
from redthread.planning import scenes
from redthread.planning.asking import Planner
from redthread.planning.author_input import AuthorInput
from redthread.planning.outlined import outlined_plan, with_named_people
from redthread.planning.schedule import scene_count, schedule
from redthread.planning.story import ask_for_cast, ask_for_threads, ask_for_world
from redthread.resources import prompt
from redthread_core import Plan, SceneSpec, Story
from redthread_core.plan_ladder import mend
from redthread_core.runner import Runner


def make_plan(
    planner: Planner, author_input: AuthorInput, words: int, runner: Runner, monitor: Monitor
) -> Plan:
    story = ask_for_world(planner, author_input.story(), frozenset(author_input.chosen))
    if author_input.outline:  # with an outline, the model invents no rules or setting
        story = evolve(story, rules=author_input.rules, setting=author_input.setting)
    plan = ask_for_plot(planner, story, author_input.outline, words, monitor)
    plan = Plan(evolve(plan.story, cast=(*plan.story.cast, *author_input.departed)), plan.scenes)
    # An uncertain finding may be about something that the author chose.
    plan, steps = mend(plan, runner, uncertain=False)
    for step in steps:
        monitor.notice(f"plan: mended {step.kind} ({step.rung})")
    return plan


def ask_for_plot(
    planner: Planner, story: Story, outline: Sequence[SceneSpec], words: int, monitor: Monitor
) -> Plan:
    if outline:
        story = ask_for_cast(planner, with_named_people(story, outline), size=1)
        plan = outlined_plan(story, outline, words)
    else:
        threads, specs = schedule(words, scene_count(words), planner.seed)
        story = ask_for_cast(planner, story, size=len(threads) + 1)
        plan = Plan(ask_for_threads(planner, story, threads), specs)
    count = len(plan.scenes)
    monitor.notice(f"plan: {story.title!r}, with {', '.join(c.name for c in story.cast)}")
    monitor.notice(
        f"plan: {count} scenes and {len(plan.story.threads)} threads for {words:,} words"
    )
    numbers = [number for number, spec in enumerate(plan.scenes, 1) if not spec.locked]
    for number in numbers:
        later = next((spec.summary for spec in plan.scenes[number:] if spec.locked), "")
        notes = [prompt("plan_lead_up", later=later)] if later else []
        plan = plan.replacing(number, scenes.ask_for_scene(planner, plan, number, notes=notes))
        monitor.emit(ScenePlanned(number, count, plan.scenes[number - 1].summary))
    return plan if outline else scenes.ask_again_where_vague(planner, plan, numbers)
