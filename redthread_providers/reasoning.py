"""Tell a model's reasoning from its answer, and learn how much room the reasoning needs."""

from __future__ import annotations

import re

from attrs import define, evolve

from redthread_core import Capabilities, Reply, Request

_NAME = r"(?:seed:)?(?:think|thinking|thought|reasoning)"
_TAG = re.compile(
    rf"(?P<opens><{_NAME}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel>thought"
    r"|<\|channel\|>analysis<\|message\|>)"
    rf"|</{_NAME}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<channel\|>"
    r"|<\|channel\|>final<\|message\|>"
)
_LONGEST_TAG = 40
#: The tokens added to the cap of a model that turns out to reason, at first and at most.
FIRST_ROOM, MOST_ROOM = 4096, 32_768
GROWTH = 4


class TaggedStream:
    """Content as it arrives, parted at the tags that enclose reasoning."""

    def __init__(self, opens_in_reasoning: bool) -> None:
        #: The chat template opens the first tag, so the model writes only the closing one.
        self.saw_unopened = False
        self._presumed = self._inside = opens_in_reasoning
        self._answer = self._reasoning = self._latest = ""
        self._after_tag = False

    @property
    def answer(self) -> str:
        if self._inside:
            return self._answer
        return self._answer + (self._latest.lstrip() if self._after_tag else self._latest)

    @property
    def reasoning(self) -> str:
        return self._reasoning + self._latest * self._inside

    def add(self, content: str) -> None:
        searched = max(0, len(self._latest) - _LONGEST_TAG)
        self._latest += content
        while tag := _TAG.search(self._latest, searched):
            self._latest, rest = self._latest[: tag.start()], self._latest[tag.end() :]
            if not (tag["opens"] or self._inside):
                self.saw_unopened |= bool(self.answer.strip())
                self._reasoning, self._answer, self._inside = (
                    self._reasoning + self._answer,
                    "",
                    True,
                )
            self._answer, self._reasoning = self.answer, self.reasoning
            self._latest, self._inside, searched = rest, bool(tag["opens"]), 0
            self._after_tag, self._presumed = True, False

    def drop_presumption(self) -> None:
        """What was taken for reasoning, though no tag said so, has proved to be the answer."""
        if self._presumed:
            self._presumed = self._inside = False

    @property
    def begins_as_json(self) -> bool:
        return self._presumed and self._latest.lstrip().startswith("{")


@define
class ReasoningHabits:
    """What one model has shown of its reasoning so far."""

    #: The model's whole context, where the server has stated it.
    context: int | None = None
    #: The most that the server lets one reply have, where it has said.
    longest_reply: int | None = None
    room: int = 0
    unopened: bool = False
    #: It reasons more than it shows, so only the server's final count says what a call cost.
    hidden: bool = False

    def cap(self, request: Request) -> int:
        cap = request.max_tokens + self.room
        if self.context:
            cap = min(cap, max(request.max_tokens, self.context - request.estimated_tokens))
        return min(cap, self.longest_reply or cap)

    def learn(self, request: Request, cap: int, reply: Reply, known: Capabilities) -> Capabilities:
        """`cap` is what the request was sent with."""
        if not reply.reasoning_tokens:
            return known
        wanted = max(FIRST_ROOM, 2 * reply.reasoning_tokens)
        starved = reply.finish == "length" and reply.reasoning_tokens > cap - request.max_tokens
        if starved or not reply.text.strip():
            wanted = max(wanted, GROWTH * (cap - request.max_tokens))
        wider = evolve(self, room=max(self.room, min(wanted, MOST_ROOM)))
        if not self.room or wider.cap(request) > cap:
            self.room = wider.room
        # Its first token is no longer its answer, and a prefill would land in its reasoning.
        return evolve(known, thinking_tokens=self.room, logprobs=False, prefill=False)

    def heed_limit(self, complaint: str, cap: int) -> bool:
        """Take the longest reply from a complaint that the cap was too high."""
        if not re.search(r"max_\w*tokens|max.?output.?tokens", complaint, re.IGNORECASE):
            return False
        message = complaint.partition(": ")[2]  # what follows the address and the status
        numbers = (int(n.replace(",", "")) for n in re.findall(r"(?<![\w.-])\d[\d,]*\d", message))
        limit = max((number for number in numbers if 256 <= number < cap), default=None)
        self.longest_reply = limit or self.longest_reply
        return limit is not None
