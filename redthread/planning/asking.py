"""Ask the planning model a question, check its reply, and ask again with the fault named."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import Any, Generic, TypeVar

from attrs import Factory, define, evolve, field, frozen

from redthread.models.call_log import PLANNING
from redthread.models.metered import MeteredModel
from redthread.models.size import is_strong
from redthread.monitor import Monitor
from redthread.resources import data, prompt
from redthread_core import ContextError, ProviderError, Reply, Request, Story, object_schema
from redthread_core.runner import Runner
from redthread_core.structured import read_json

T = TypeVar("T")
Schema = Mapping[str, Any]
TEXT: Schema = {"type": "string"}
NUMBER: Schema = {"type": "integer"}
ATTEMPTS = 5
#: No answer in a plan is this many characters long, so the model has lost its way.
RUNAWAY = 3000
#: Nor has any so many characters without a letter.
WORDLESS = 400
#: No story has this many days, which are over a thousand years.
MOST_DAYS = 400_000
#: A reply may take this many times the tokens that it is expected to.
HEADROOM = 2.5
#: High, since a plan must spell its names alike throughout.
MIN_P = 0.15


class PlanningError(ProviderError):
    """The model gave no usable answer to a planning question."""


class _Offered(list[str]):
    """Choices that a reply may word in its own way."""


def choice(options: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(options)}


def offer(options: Iterable[str]) -> Schema:
    """A choice that binds only a server that enforces it. The caller reads any other answer."""
    offered = _Offered(options)
    return {"type": "string", "enum": offered} if offered else TEXT


def list_of(item: Schema, fewest: int, most: int) -> Schema:
    return {"type": "array", "items": item, "minItems": fewest, "maxItems": max(fewest, most)}


def fault(name: str, /, **values: object) -> str:
    wording: str = data("planning")["faults"][name]
    return wording.format(**values)


def one_line(answer: str) -> str:
    """A reply's words on one line, or nothing if it has none."""
    printable = "".join(c if c.isprintable() else " " for c in answer.replace("**", ""))
    return " ".join(printable.split()) if any(map(str.isalnum, printable)) else ""


def lines(answers: Iterable[str]) -> tuple[str, ...]:
    """Each once, without those that are blank or only a scrap of JSON."""
    return tuple(line for line in dict.fromkeys(map(one_line, answers)) if line[:1] not in "]},")


@frozen
class Reading(Generic[T]):
    """What code made of a reply. With faults it can still be used, and is worth asking again."""

    value: T
    faults: Sequence[str] = ()


@frozen
class Question(Generic[T]):
    #: What is being planned, as in "planning stopped at the story".
    subject: str
    story: Story
    #: Renders the question, in full or else compactly for a model with little context.
    wording: Callable[[bool], str]
    fields: Mapping[str, Schema]
    #: Raises `ValueError` for a reply that is of no use.
    read: Callable[[dict[str, Any]], Reading[T]]
    expected_tokens: int
    temperature: float = 0.7
    #: Tells apart two askings of the same question.
    key: str = ""


@define
class Planner:
    model: MeteredModel
    runner: Runner
    monitor: Monitor
    seed: int = 0
    role: str = PLANNING
    #: How often a reply that could be used may be asked for again. Any extra call counts against
    #: it, so that a model which stumbles does not also pay for polish.
    second_askings: int = 1
    #: Whether it can keep a secret. If not, it is not shown the main one while it plans what comes
    #: before the reveal.
    discreet: bool = field(default=Factory(lambda self: is_strong(self.model.name), True))
    extra_calls: int = 0

    @property
    def has_a_call_to_spare(self) -> bool:
        return self.extra_calls < self.second_askings

    def ask(self, question: Question[T], attempts: int = ATTEMPTS) -> T:
        for lap in count():
            calls_before = self.model.live_calls
            try:
                return self._ask(question, f"{question.subject} {question.key} {lap}", attempts)
            except PlanningError:
                # Failures replayed from the log belong to an earlier run, so ask afresh. A caller
                # with another way to go on must take it again, or it would pay twice.
                if self.model.live_calls > calls_before or attempts < ATTEMPTS:
                    raise
        raise AssertionError("unreachable")

    def _ask(self, question: Question[T], key: str, attempts: int) -> T:
        request, problem = self._request(question), ""
        for attempt in range(attempts):
            named = prompt("plan_unusable", problem=problem) if problem else ""
            asked = evolve(request, prompt=f"{request.prompt}\n\n{named}".strip())
            reply = self._complete(asked, f"{key}#{attempt}", attempt)
            try:
                reading = _read(question, reply)
            except ValueError as error:
                problem = str(error)
                self.extra_calls += 1
                continue
            if reading.faults and self.has_a_call_to_spare:
                reading = self._corrected(question, asked, reading, key)
            return reading.value
        raise PlanningError(
            f"planning stopped at {question.subject}: no usable answer from {self.model.name} in "
            f"{attempts} tries: {problem}. The replies are in calls.jsonl. "
            "Run the command again, or name a stronger model."
        )

    def _corrected(
        self, question: Question[T], asked: Request, first: Reading[T], key: str
    ) -> Reading[T]:
        self.extra_calls += 1
        self.monitor.notice(f"plan: asking again for {question.subject}: {first.faults[0]}")
        named = prompt("plan_faults", faults=first.faults)
        # The reply itself is not shown, since a small model would copy it word for word.
        again = evolve(asked, prompt=f"{asked.prompt}\n\n{named}")
        try:
            second = _read(question, self._complete(again, f"{key} corrected", 0))
        except (ValueError, ContextError):
            return first
        return second if len(second.faults) <= len(first.faults) else first

    def _request(self, question: Question[T]) -> Request:
        for full in (True, False):
            request = Request(
                self.role,
                question.wording(full),
                round(question.expected_tokens * HEADROOM),
                system=prompt("plan_system", story=question.story, full=full),
                temperature=question.temperature,
                schema=object_schema(**question.fields),
            )
            if self._room(request) >= question.expected_tokens * (1 if full else 0.5):
                return request
        raise ContextError(
            f"planning {question.subject} needs about "
            f"{request.estimated_tokens + question.expected_tokens:,} tokens, and "
            f"{self.model.name} has {self.model.capabilities.context:,}. Raise `context` in "
            "settings.toml and on the server, or shorten the premise and the notes."
        )

    def _room(self, request: Request) -> int:
        return self.model.capabilities.context - request.estimated_tokens

    def _complete(self, request: Request, key: str, attempt: int) -> Reply:
        varied = evolve(
            request,
            max_tokens=max(1, min(request.max_tokens * (1 + attempt), self._room(request))),
            seed=zlib.crc32(f"{self.seed} {key}".encode()) >> 2,
            # A small model that has looped once will loop again unless it is pressed.
            sampler={"min_p": MIN_P, "repeat_penalty": round(1 + 0.06 * attempt, 2)},
            key=key,
        )
        return self.model.complete(varied, _is_on_course)


def as_day(answer: int) -> int:
    """0 for a figure that is no day of a story. Every later scene would have to come after it."""
    return answer if 0 < answer < MOST_DAYS else 0


def _is_on_course(so_far: str) -> bool:
    blank = so_far[-80:].rjust(80, "x").isspace()
    wordless = len(so_far) > WORDLESS and not any(map(str.isalpha, so_far[-WORDLESS:]))
    return len(so_far) - so_far.rfind('"') < RUNAWAY and not (blank or wordless)


def _read(question: Question[T], reply: Reply) -> Reading[T]:
    if reply.finish in ("length", "aborted") and not reply.text.rstrip().endswith("}"):
        raise ValueError(fault("ran_on"))
    answer = read_json(reply, _lenient(object_schema(**question.fields)))
    if answer.truncated:
        raise ValueError(fault("ran_on"))
    return question.read(answer.data)


def _lenient(schema: Any) -> Any:
    """Counts and offers guide a reply. Nothing is cut to fit them, or refused for missing them."""
    if not isinstance(schema, Mapping):
        return schema
    return {
        key: _lenient(part)
        for key, part in schema.items()
        if key not in ("minItems", "maxItems") and not isinstance(part, _Offered)
    }
