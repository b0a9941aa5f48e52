"""The order of planning: promises, story, threads, schedule, chapters, scenes."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from redthread.checking.mending import mend
from redthread.phrasing import counted, shortened
from redthread.planning.asking import Planner
from redthread.planning.author_input import AuthorInput
from redthread.planning.chapters import ask_for_chapters
from redthread.planning.keeping import turns_after_the_reveal
from redthread.planning.lead_named import with_the_lead_named
from redthread.planning.leaning import with_things_named
from redthread.planning.main_plot import ask_for_main
from redthread.planning.outlined import outlined_plan, with_named_people
from redthread.planning.placing import main_shares, subplot_reveals
from redthread.planning.promises import Promised, ask_for_promises
from redthread.planning.scale import Scale, second_askings
from redthread.planning.scene_form import Wishes
from redthread.planning.scenes import ask_for_scenes
from redthread.planning.schedule import schedule
from redthread.planning.staging import with_everyone_promised
from redthread.planning.story import Groundwork, Told, ask_for_story
from redthread.planning.subplots import ask_for_subplot
from redthread_core import Plan, SceneSpec


def make_plan(planner: Planner, author_input: AuthorInput, words: int) -> Plan:
    promised = ask_for_promises(planner, author_input.story(), frozenset(author_input.chosen))
    for promise in promised.story.promises:
        if promise.kind in ("secret", "ending"):
            planner.monitor.notice(f"plan: the {promise.kind}: {shortened(promise.text)}")
    described = frozenset(c.name for c in (*author_input.cast, *author_input.departed))
    plan = ask_for_plot(planner, promised, author_input.outline, words, Groundwork(described))
    plan = with_the_lead_named(plan, repr(author_input))
    # An uncertain finding may be about something that the author chose.
    plan, steps = mend(plan, planner.runner, uncertain=False)
    for step in steps:
        planner.monitor.notice(f"plan: mended {step.kind} ({step.rung})")
    return plan


def ask_for_plot(
    planner: Planner,
    promised: Promised,
    outline: Sequence[SceneSpec],
    words: int,
    ground: Groundwork,
) -> Plan:
    scale = Scale.of(words, planner.model.capabilities.context, weak=not planner.discreet)
    planner.second_askings = second_askings(scale.scenes)
    story = with_named_people(promised.story, outline) if outline else promised.story
    steps = (" ".join((spec.summary, *(beat.intent for beat in spec.beats))) for spec in outline)
    reveal_at = promised.reveal_at or scale.usual_reveal
    if scale.long:
        # Squeezed into one scene, the events that the book has built to are hurried.
        last = scale.scenes - 1 - turns_after_the_reveal(story.promises)
        reveal_at = min(reveal_at, max(0.5, (last - 0.01) / scale.scenes))
    ground = evolve(ground, outline=tuple(steps), reveal_at=reveal_at)
    told = ask_for_story(planner, story, scale, ground)
    story = told.story
    planner.monitor.notice(f"plan: {story.title!r}, with {', '.join(c.name for c in story.cast)}")
    if outline:
        plan = outlined_plan(story, outline, words)
    else:
        plan = _scheduled(planner, told, scale, reveal_at)
    scenes, threads = counted(len(plan.scenes), "scene"), counted(len(plan.story.threads), "thread")
    planner.monitor.notice(f"plan: {scenes} and {threads} for {words:,} words")
    plan = ask_for_chapters(planner, plan, scale)
    wishes = Wishes(told.viewpoints, verbatim=not (scale.long or planner.discreet))
    plan = ask_for_scenes(planner, plan, [*plan.numbers.values()], wishes)
    return with_everyone_promised(with_things_named(planner, plan) if wishes.verbatim else plan)


def _scheduled(planner: Planner, told: Told, scale: Scale, reveal_at: float) -> Plan:
    story, strands = told.story, [ask_for_main(planner, told, scale, reveal_at)]
    shares = main_shares(strands[0], reveal_at)
    for target in subplot_reveals(scale.subplots, reveal_at):
        strands.append(ask_for_subplot(planner, story, scale, strands, shares, target))
    threads, specs = schedule(strands, scale.words, scale.scenes, reveal_at, planner.seed)
    return Plan(evolve(story, threads=threads), specs)
