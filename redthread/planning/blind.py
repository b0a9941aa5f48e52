"""The main plot of a short story, for a planner that cannot keep a secret or an event straight.

The author's sentences are the turns. The model fills the gaps, without sight of the twist.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from redthread.memory.people import holder_of, mentioned
from redthread.memory.spoilers import as_it_opens
from redthread.memory.wording import stems
from redthread.planning import keeping
from redthread.planning.asking import TEXT, Planner, Question, Reading, lines
from redthread.planning.pronouns import with_subject_named
from redthread.planning.proofing import spoilers
from redthread.resources import data, prompt
from redthread_core import Story

THINGS = ("clue_1", "clue_2")


@frozen
class BlindPlot:
    story: Story
    lead: str
    #: The author's sentences for each turn before the reveal.
    slots: Sequence[Sequence[str]]
    #: What the lead finds, by the index of the turn.
    finds: dict[int, str]

    @property
    def gaps(self) -> list[int]:
        return [at for at, slot in enumerate(self.slots) if not slot]

    def wording(self) -> str:
        lead = self.story.short_name(self.lead)
        holder = holder_of(_secret(self.story), self.story)
        company = self._company(holder)
        hiding = company[0] == self.story.short_name(holder)
        return prompt("plan_rising", plot=self, lead=lead, company=company, hiding=hiding)

    def completed(self, answer: dict[str, Any]) -> dict[str, Any]:
        """The whole answer that a sighted planner would have given."""
        story, invented = self.story, iter(answer["rising"] if self.gaps else [])
        truth = [promise.text for promise in keeping.hidden_truth(story.promises)]
        after = [promise.text for promise in keeping.events_round_the_reveal(story.promises)[1]]
        endings = [promise.text for promise in story.promises if promise.kind == "ending"]
        own = (" ".join(with_subject_named(line, story) for line in slot) for slot in self.slots)
        rising = [_turn(text) if text else next(invented, _turn("")) for text in own]
        revealed = len(rising) + 1
        return {
            "question": answer["question"],
            "known_to": [name for name in mentioned(" ".join(truth), story) if name != self.lead],
            "lie_told": "",
            "rising": rising,
            "reveal": _turn(truth[0]),
            "aftermath": [_turn(text) for text in after],
            "close": _turn(endings[0] if endings else story.synopsis.rpartition("\n")[2]),
            # The reveal is their whole explanation.
            "clues": [
                {"thing_noticed": thing, "meaning": ""}
                | {"planted_in_turn": at + 1, "explained_in_turn": revealed}
                for at, thing in self.finds.items()
            ],
        }

    def _company(self, holder: str) -> list[str]:
        """Those whom the lead meets in turn. Left to choose, the model has the same one."""
        story = self.story
        others = [c.name for c in story.cast if not c.status and c.name != self.lead]
        others.sort(key=lambda name: name != holder)
        return [story.short_name(name) for name in others] or ["somebody"]


def blind_plot(
    planner: Planner, story: Story, lead: str, slots: Sequence[Sequence[str]], clues: bool
) -> BlindPlot:
    """Its `clues` take a call. They go in the last turns that the author has left free."""
    free = [at for at, slot in enumerate(slots) if at and not slot]
    things = _ask_for_clues(planner, story, lead)[: len(free)] if clues and free else []
    return BlindPlot(story, lead, slots, dict(zip(free[-len(things) :], things, strict=False)))


def _ask_for_clues(planner: Planner, story: Story, lead: str) -> list[str]:
    """Only those that the secret itself names. One that the model invents points nowhere."""
    opening, secret = as_it_opens(story).premise, _secret(story)
    own, kin = stems(secret) - stems(opening), stems(data("planning")["kin"])

    def read(answer: dict[str, Any]) -> Reading[list[str]]:
        things = [thing.rstrip(".") for thing in lines(answer[key] for key in THINGS)]
        telling = spoilers(planner.runner, story, secret, things)
        safe = [t for t in things if not (t in telling or mentioned(t, story) or stems(t) & kin)]
        return Reading([thing for thing in safe if stems(thing) & own])

    def wording(full: bool) -> str:
        return prompt("plan_clues", opening=opening, secret=secret, lead=story.short_name(lead))

    bare, fields = Story("", voice=story.voice), dict.fromkeys(THINGS, TEXT)
    return planner.ask(Question("the clues", bare, wording, fields, read, 80, 0.3))


def _secret(story: Story) -> str:
    return " ".join(promise.text for promise in keeping.hidden_truth(story.promises))


def _turn(text: str) -> dict[str, Any]:
    return {"what_happens": text, "title": ""}
