"""Plan the scenes of one chapter. Their turns, clues and lengths are not the model's to give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve

from redthread.events import ScenePlanned
from redthread.memory.wording import is_much_the_same
from redthread.planning.asking import (
    TEXT,
    Planner,
    PlanningError,
    Question,
    Reading,
    fault,
)
from redthread.planning.chapters import as_title
from redthread.planning.proofing import SPOILER, WORDING, findings_in
from redthread.planning.scale import AMPLE_CONTEXT, FEWEST_SCENES, LONG_FROM, WIDE_FROM
from redthread.planning.scene_form import Wishes, beats_for, filled, form_for, reply_faults
from redthread.planning.staging import viewpoints_in
from redthread.planning.views import Sight, blind_until, by_chapter, views
from redthread.resources import prompt
from redthread_core import ContextError, Plan, object_schema

MOST_AT_ONCE = 5
#: Scenes in view before and after a chapter, with ample context and without.
BEHIND, AHEAD = {True: 60, False: 4}, {True: 12, False: 2}
SCENE_TOKENS = 380
#: Somebody who has been off stage for this many scenes is brought to the model's mind.
FORGOTTEN = 10


def ask_for_scenes(planner: Planner, plan: Plan, numbers: Sequence[int], wishes: Wishes) -> Plan:
    """A chapter to a call. A locked scene gets only what it lacks, such as its day."""
    wishes = evolve(
        wishes, viewpoints=wishes.viewpoints or viewpoints_in(plan), open=frozenset(numbers)
    )
    for batch in _batches(planner, plan, numbers):
        plan = _ask_together_or_apart(planner, plan, batch, wishes)
        for number in batch:
            summary = plan.scenes[number - 1].summary
            planner.monitor.emit(ScenePlanned(number, len(plan.scenes), summary))
        planner.monitor.stop_if_cancelled()
    return plan


def _batches(planner: Planner, plan: Plan, numbers: Sequence[int]) -> Iterator[list[int]]:
    sight = blind_until(plan, planner.discreet)
    for chapter in by_chapter(plan, numbers):
        parts = [chapter]
        # The extra call counts as a second asking, which the shortest story may have used up.
        spare = planner.has_a_call_to_spare or len(plan.scenes) > FEWEST_SCENES
        if chapter[0] < sight <= chapter[-1] and spare:
            planner.extra_calls += 1
            parts = [[n for n in chapter if n < sight], [n for n in chapter if n >= sight]]
        for part in parts:
            yield from (part[at : at + MOST_AT_ONCE] for at in range(0, len(part), MOST_AT_ONCE))


def _ask_together_or_apart(
    planner: Planner, plan: Plan, batch: Sequence[int], wishes: Wishes
) -> Plan:
    if batch[1:]:
        with suppress(PlanningError, ContextError):
            return planner.ask(_question(planner, plan, batch, wishes), attempts=2)
    for number in batch:
        plan = planner.ask(_question(planner, plan, [number], wishes))
    return plan


def _question(planner: Planner, plan: Plan, batch: Sequence[int], wishes: Wishes) -> Question[Plan]:
    scenes, first, last = views(plan, batch), batch[0], batch[-1]
    chapter = scenes[0].spec.chapter
    opens = first == 1 or plan.scenes[first - 2].chapter != chapter
    untitled = opens and not scenes[0].spec.chapter_title
    sight = Sight(plan, first, last, planner.discreet)
    shapes = {view.number: form_for(plan, view, wishes) for view in scenes}
    fields = {f"scene_{number}": object_schema(**shape) for number, shape in shapes.items()}

    def read(answer: dict[str, Any]) -> Reading[Plan]:
        made, faults = plan, list[str]()
        for view in scenes:
            given = {key: answer[f"scene_{view.number}"][key] for key in shapes[view.number]}
            # Code mends these, and a weak planner's second answer is no better than its first.
            faults += () if wishes.verbatim else reply_faults(made, view.number, given)
            spec = filled(made, view, given, wishes)
            if untitled and view.number == first:
                spec = evolve(spec, chapter_title=as_title(answer["chapter_title"]))
            made = made.replacing(view.number, spec)
        proofed = _proofed(planner, made, batch)
        return Reading(proofed.value, [*proofed.faults, *faults, *_dull(made, batch)])

    def wording(full: bool) -> str:
        ample = planner.model.capabilities.context >= AMPLE_CONTEXT
        behind, ahead = (BEHIND[ample], AHEAD[ample]) if full else (1, 1)
        return prompt(
            "plan_scenes",
            story=plan.story,
            total=len(plan.scenes),
            wide=len(plan.scenes) >= WIDE_FROM,
            earlier=views(plan, range(first - behind, first)),
            scenes=scenes,
            between=views(plan, (n for n in range(first, last) if n not in batch)),
            later=sight.later(ahead),
            secrets=sight.secrets if full else [],
            blind=sight.blind,
            dead=sorted(plan.dead_before(first)),
            forgotten=_forgotten(plan, first),
            asked={key for shape in shapes.values() for key in shape},
            viewpoints=wishes.viewpoints,
            beats={
                v.number: beats_for(plan, v.spec) for v in scenes if "beats" in shapes[v.number]
            },
            untitled=untitled,
            notes=wishes.notes,
        )

    subject = f"scene {first}" if first == last else f"scenes {first} to {last}"
    return Question(
        subject,
        sight.story,
        wording,
        fields | ({"chapter_title": TEXT} if untitled else {}),
        read,
        100 + SCENE_TOKENS * len(batch),
        key=wishes.key,
    )


def _proofed(planner: Planner, plan: Plan, batch: Sequence[int]) -> Reading[Plan]:
    """With what the audit finds in the new wording, and without any line that tells a secret."""
    faults, kinds = [], planner.runner.registry.kinds
    for finding in findings_in(planner.runner, plan, batch, WORDING):
        view, told = views(plan, [finding.scene])[0], finding.about
        spec = view.spec
        own = (spec.summary, *(beat.intent for beat in spec.beats))
        if spec.locked or not any(told in line for line in own):
            continue
        faults.append(fault("finding", number=finding.scene, message=finding.message))
        beats = tuple(beat for beat in spec.beats if beat.intent != told)
        if SPOILER in kinds[finding.kind].tags and beats:
            summary = view.first_due or beats[-1].intent if spec.summary == told else spec.summary
            plan = plan.replacing(finding.scene, evolve(spec, beats=beats, summary=summary))
    return Reading(plan, faults)


def _dull(plan: Plan, batch: Sequence[int]) -> Iterator[str]:
    specs = [plan.scenes[number - 1] for number in batch if not plan.scenes[number - 1].locked]
    recent = [spec.summary for spec in plan.scenes[max(0, batch[0] - 6) : batch[0] - 1]]
    for spec in specs:
        if any(is_much_the_same(spec.summary, summary) for summary in recent):
            yield fault("twice", text=spec.summary)
        recent.append(spec.summary)
    company = Counter(frozenset(spec.cast) for spec in specs)
    if len(plan.scenes) >= LONG_FROM and plan.story.cast[3:] and len(specs) > 2 > len(company):
        yield fault("same_company")


def _forgotten(plan: Plan, number: int) -> list[str]:
    if number <= FORGOTTEN:
        return []
    seen = {name for spec in plan.scenes[number - 1 - FORGOTTEN : number - 1] for name in spec.cast}
    seen |= plan.dead_before(number)
    return [c.name for c in plan.story.cast if not c.status and c.name not in seen]
