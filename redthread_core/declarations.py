"""What plugins declare: checks, readers and rungs, and the cases that prove them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any

from attrs import field, frozen

from redthread_core.facts import Fact
from redthread_core.findings import Finding, Kind, Scope
from redthread_core.model import Model
from redthread_core.scene import Scene
from redthread_core.scene_record import Record
from redthread_core.spans import Edit
from redthread_core.story import Plan


class Need(StrEnum):
    SPEC = "spec"
    STORY = "story"
    FACTS = "facts"
    MODEL = "model"


@frozen
class Case:
    """A text that must draw exactly `kind` at `quote` or, without a kind, must draw nothing."""

    text: str = ""
    kind: str = ""
    quote: str = ""
    #: The scenes before it.
    earlier: tuple[str, ...] = ()
    #: Tables as in story.toml and plan.toml. `spec` is this scene's; `scenes` is a whole plan's.
    story: Mapping[str, Any] = field(factory=dict, hash=False)
    spec: Mapping[str, Any] = field(factory=dict, hash=False)
    scenes: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)
    options: Mapping[str, Any] = field(factory=dict, hash=False)
    last: bool = False
    #: What an able model would answer a repair request with, for trials that have no model.
    reply: str = ""
    #: In a reader's control: the words that some fact must hold, and those that none may.
    expect: tuple[str, ...] = ()
    reject: tuple[str, ...] = ()
    note: str = ""
    #: Facts as a reader would give them, in place of those that the readers find. Each table has a
    #: `Fact`'s fields; `scene` counts from 1, and `quote` is the whole scene unless it is given.
    facts: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)
    #: The scene's record, as an examined model would give it. Each table has a `Claim`'s fields.
    claims: tuple[Mapping[str, Any], ...] = field(default=(), hash=False)


#: Cases, or a function that loads them when a trial asks.
Cases = Sequence[Case] | Callable[[], Sequence[Case]]


@frozen(kw_only=True)
class Inspector:
    """What checks and readers share. The cases of one that needs a model are its exam."""

    id: str
    needs: frozenset[Need] = frozenset()
    #: The languages that it understands; empty for all.
    languages: tuple[str, ...] = ()
    #: Change it with the prompt, so that models sit the exam again.
    version: str = "1"
    _cases: Cases = field(default=(), eq=False)

    @property
    def cases(self) -> tuple[Case, ...]:
        return tuple(self._cases() if callable(self._cases) else self._cases)

    @property
    def sits_exam(self) -> bool:
        return Need.MODEL in self.needs


@frozen
class Usage:
    """A line of the style sheet: the form that a book prefers, and any others that it has."""

    heading: str
    #: Each with its count, the usual one first.
    forms: tuple[tuple[str, int], ...]
    #: What they are forms of, where that is not plain, such as "Dashes".
    subject: str = ""


@frozen(kw_only=True)
class Check(Inspector):
    kinds: tuple[Kind, ...]
    #: A generator of findings. It takes a `Scene`, or a `Plan` if its kinds' scope is the plan.
    run: Callable[[Any], Iterable[Finding]]
    #: It can judge the finished sentences of a draft that is still streaming.
    streams: bool = False
    #: A plan check that a scheduled plan passes by construction.
    confirms_scheduler: bool = False
    #: Its lines of the style sheet, given a scene of the whole book.
    usages: Callable[[Scene], Iterable[Usage]] | None = None

    @property
    def judges_plan(self) -> bool:
        return any(kind.scope is Scope.PLAN for kind in self.kinds)


@frozen(kw_only=True)
class Reader(Inspector):
    run: Callable[[Scene], Iterable[Fact | Record]]
    #: Its model sits no exam, so the core keeps only the quoted claims of its records.
    quotes_only: bool = False

    @property
    def sits_exam(self) -> bool:
        return Need.MODEL in self.needs and not self.quotes_only


@frozen
class Repair:
    """One fault, handed to a rung."""

    scene: Scene
    finding: Finding
    kind: Kind
    #: The blocking findings that an edit would bring, so that a rung can vet its own work.
    faults: Callable[[Edit], tuple[Finding, ...]]
    writer: Model | None = None
    #: How many edits have been proposed for this scene. Vary the request by it.
    attempt: int = 0

    @property
    def model(self) -> Model:
        if self.writer is None:
            raise TypeError("a rung that uses the model must declare needs_model=True")
        return self.writer


@frozen
class PlanRepair:
    plan: Plan
    finding: Finding


@frozen(kw_only=True)
class Rung:
    id: str
    reach: Scope
    cost: int
    #: Takes a `Repair` and proposes an `Edit`; or, for the plan, a `PlanRepair` and a `Plan`.
    #: None declines.
    run: Callable[[Any], Edit | Plan | None]
    #: Kind ids or tags. A rung that names none takes any kind within its reach.
    handles: tuple[str, ...] = ()
    needs_model: bool = False

    def takes(self, kind: Kind) -> bool:
        """Whether the ladder may try this rung on a kind."""
        if self.handles:
            named = not {kind.id, *kind.tags}.isdisjoint(self.handles)
            return named and self.reach.reaches(kind.scope)
        if self.reach is Scope.SCENE:
            return kind.severity.blocks and kind.scope is not Scope.PLAN
        return self.reach.reaches(kind.scope)

    def covers(self, kind: Kind) -> bool:
        """Whether it counts as a kind's repair. A catch-all counts only at its own scope."""
        return self.takes(kind) and (bool(self.handles) or self.reach is kind.scope)


def check(
    *kinds: Kind,
    cases: Cases = (),
    needs: Iterable[Need] = (),
    languages: Iterable[str] = (),
    streams: bool = False,
    confirms_scheduler: bool = False,
    version: str = "1",
    usages: Callable[[Scene], Iterable[Usage]] | None = None,
) -> Callable[[Callable[[Any], Iterable[Finding]]], Check]:
    """Make a generator of findings into a check, named after the function."""
    return lambda function: Check(
        id=function.__name__,
        kinds=kinds,
        run=function,
        cases=cases,
        needs=frozenset(needs),
        languages=tuple(languages),
        streams=streams,
        confirms_scheduler=confirms_scheduler,
        usages=usages,
        version=version,
    )


def reader(
    *,
    cases: Cases = (),
    needs: Iterable[Need] = (),
    languages: Iterable[str] = (),
    version: str = "1",
    quotes_only: bool = False,
) -> Callable[[Callable[[Scene], Iterable[Fact | Record]]], Reader]:
    """Make a generator of located facts, or of a record, into a reader named after it."""
    return lambda function: Reader(
        id=function.__name__,
        run=function,
        cases=cases,
        needs=frozenset(needs),
        languages=tuple(languages),
        version=version,
        quotes_only=quotes_only,
    )


def rung(
    reach: Scope, cost: int, *, handles: Iterable[str] = (), needs_model: bool = False
) -> Callable[[Callable[[Any], Edit | Plan | None]], Rung]:
    """Make a function that proposes an edit into a rung, named after the function."""
    return lambda function: Rung(
        id=function.__name__,
        reach=reach,
        cost=cost,
        run=function,
        handles=tuple(handles),
        needs_model=needs_model,
    )
