"""Things for the lead to find, which a blind planner could not think of without the twist."""

from __future__ import annotations

from typing import Any

from redthread.memory.people import mentioned
from redthread.memory.spoilers import as_it_opens
from redthread.memory.wording import stems
from redthread.planning.asking import TEXT, Planner, Question, Reading, lines
from redthread.planning.proofing import spoilers
from redthread.resources import data, prompt
from redthread_core import Story

THINGS = ("clue_1", "clue_2")


def ask_for_evidence(planner: Planner, story: Story, secret: str, lead: str) -> list[str]:
    """Those that the secret itself names, or else the first that the model invents."""
    opening = as_it_opens(story).premise
    own, kin = stems(secret) - stems(opening), stems(data("planning")["kin"])

    def read(answer: dict[str, Any]) -> Reading[list[str]]:
        things = [thing.rstrip(".") for thing in lines(answer[key] for key in THINGS)]
        telling = spoilers(planner.runner, story, secret, things)
        safe = [t for t in things if not (t in telling or mentioned(t, story) or stems(t) & kin)]
        return Reading([thing for thing in safe if stems(thing) & own] or safe[:1])

    def wording(full: bool) -> str:
        return prompt("plan_evidence", opening=opening, secret=secret, lead=lead)

    bare = Story("", voice=story.voice)
    fields = dict.fromkeys(THINGS, TEXT)
    return planner.ask(Question("the clues", bare, wording, fields, read, 80, 0.3))
