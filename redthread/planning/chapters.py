"""Title the chapters, date them, and say what happens in the scenes that no turn fills."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from redthread.manuscript.structure.labels import chapter_title
from redthread.memory.wording import is_much_the_same
from redthread.planning.asking import (
    ATTEMPTS,
    NUMBER,
    TEXT,
    Planner,
    PlanningError,
    Question,
    Reading,
    as_day,
    fault,
    one_line,
)
from redthread.planning.scale import Scale
from redthread.planning.views import Sight, by_chapter, views
from redthread.resources import prompt
from redthread_core import Plan, count_words, object_schema

#: Chapters to a call, and scenes in view on either side, with ample context and without.
AT_ONCE = {True: 12, False: 3}
AROUND = {True: 45, False: 3}
TITLE_WORDS = 20


def ask_for_chapters(planner: Planner, plan: Plan, scale: Scale) -> Plan:
    """A short story, or a book whose every scene has its work, needs no call."""
    if not scale.long or all(view.line for view in views(plan, plan.numbers.values())):
        return plan
    chapters = by_chapter(plan, plan.numbers.values())
    calls = -(-len(chapters) // AT_ONCE[scale.ample])
    for call in range(calls):
        batch = chapters[len(chapters) * call // calls : len(chapters) * (call + 1) // calls]
        try:
            plan = _ask_for_batch(planner, plan, batch, scale, attempts=2)
        except PlanningError:
            for chapter in batch:
                plan = _ask_for_batch(planner, plan, [chapter], scale, ATTEMPTS)
    return plan


def _ask_for_batch(
    planner: Planner, plan: Plan, batch: Sequence[Sequence[int]], scale: Scale, attempts: int
) -> Plan:
    chapters = [views(plan, numbers) for numbers in batch]
    first, last = batch[0][0], batch[-1][-1]
    sight = Sight(plan, first, last, planner.discreet)
    fields = {
        f"chapter_{scenes[0].spec.chapter}": object_schema(
            day=NUMBER, **{f"scene_{v.number}": TEXT for v in scenes if not v.line}, title=TEXT
        )
        for scenes in chapters
    }

    def read(answer: dict[str, Any]) -> Reading[Plan]:
        made, faults = plan, []
        told = [view.line for view in views(plan, range(first - 10, last + 10))]
        for scenes, key in zip(chapters, fields, strict=True):
            for view in scenes:
                spec = view.spec
                if not view.line:
                    spec = evolve(spec, summary=one_line(answer[key][f"scene_{view.number}"]))
                    if any(is_much_the_same(spec.summary, line) for line in told):
                        faults.append(fault("twice", text=spec.summary))
                    told.append(spec.summary)
                if view is scenes[0]:
                    title = spec.chapter_title or as_title(answer[key]["title"])
                    spec = evolve(spec, chapter_title=title, day=as_day(answer[key]["day"]))
                made = made.replacing(view.number, spec)
        return Reading(made, faults)

    def wording(full: bool) -> str:
        around = AROUND[scale.ample] if full else 1
        return prompt(
            "plan_chapters",
            total=len(plan.scenes),
            earlier=views(plan, range(first - around, first)),
            chapters=chapters,
            later=sight.later(around),
            secrets=sight.secrets if full else [],
            outlined=plan.story.own_schedule,
            wide=scale.wide,
        )

    subject = f"the chapters from scene {first} to {last}"
    expected = 150 + 80 * (last - first + 1)
    return planner.ask(Question(subject, sight.story, wording, fields, read, expected), attempts)


def as_title(answer: str) -> str:
    """Without the number, which the export supplies. A summary is no title."""
    title = one_line(chapter_title(one_line(answer).strip('"“”')))
    return title if count_words(title) <= TITLE_WORDS else ""
