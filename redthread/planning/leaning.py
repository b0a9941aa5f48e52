"""The author's "Ana pays it" means nothing to a led writer, a scene away from what "it" is."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import Any

from attrs import evolve

from redthread.memory.wording import share_in, stems
from redthread.planning.asking import TEXT, Planner, Question, Reading, one_line
from redthread.resources import data, prompt
from redthread_core import Plan, Story, count_words

#: A longer answer is no name for a thing.
THING_WORDS = 5
#: A beat with this share of its words in a promise is a part of it.
PART_OF = 0.6


def with_things_named(planner: Planner, plan: Plan) -> Plan:
    """In each beat that ends on a pronoun, whose noun is in a sentence that another scene keeps."""
    events = [p for p in plan.story.promises if p.kind in ("event", "secret", "ending")]
    for before, own in pairwise(events):
        number = plan.keeping(own)
        if number is None or before.id in (spec := plan.scenes[number - 1]).keeps or spec.locked:
            continue
        # Only the first beat: a later clause leans on its own sentence, which the writer has seen.
        if spec.beats and share_in((first := spec.beats[0]).intent, own.text) >= PART_OF:
            named = evolve(first, intent=_named(planner, plan.story, before.text, first.intent))
            plan = plan.replacing(number, evolve(spec, beats=(named, *spec.beats[1:])))
    return plan


def _named(planner: Planner, story: Story, before: str, beat: str) -> str:
    if not (found := re.search(data("planning")["leaning"], beat)):
        return beat

    def read(answer: dict[str, Any]) -> Reading[str]:
        thing = one_line(answer["thing"]).rstrip(".")
        usable = count_words(thing) <= THING_WORDS and stems(thing) & stems(before)
        return Reading(beat[: found.start()] + thing + beat[found.end() :] if usable else beat)

    def wording(full: bool) -> str:
        return prompt("plan_pronoun", before=before, beat=beat, pronoun=found[0])

    bare = Story("", voice=story.voice)
    return planner.ask(Question("a pronoun", bare, wording, {"thing": TEXT}, read, 30, 0, beat))
