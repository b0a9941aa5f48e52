"""Kinds of fault, and their occurrences."""

from __future__ import annotations

from enum import StrEnum

from attrs import Factory, field, frozen

from redthread_core.spans import Span


class Severity(StrEnum):
    BLOCKER = "blocker"
    MAJOR = "major"
    MINOR = "minor"

    @property
    def blocks(self) -> bool:
        return self is not Severity.MINOR


class Scope(StrEnum):
    """How much a fault spans, and how much a rung may edit."""

    SENTENCE = "sentence"
    PASSAGE = "passage"
    SCENE = "scene"
    SEAM = "seam"
    PLAN = "plan"

    def reaches(self, fault: Scope) -> bool:
        nested = (Scope.SENTENCE, Scope.PASSAGE, Scope.SCENE)
        if self in nested and fault in nested:
            return nested.index(self) >= nested.index(fault)
        return self is fault


@frozen
class Kind:
    id: str
    severity: Severity
    scope: Scope
    what: str
    why: str = ""
    #: When a good novelist would trip it.
    false_alarm: str = ""
    #: What a person could verify by eye. Required of a BLOCKER.
    by_eye: str = ""
    #: Labels by which rungs may choose their work, such as "expendable".
    tags: tuple[str, ...] = ()
    #: A MINOR kind that asks for a repair, which may fail without holding the scene.
    best_effort: bool = False
    #: Another repair may cause this one on its way, provided that the ladder then clears it.
    side_effect: bool = False
    #: What a novelist would call it.
    name: str = Factory(lambda kind: kind.id.replace("_", " ").capitalize(), takes_self=True)


@frozen
class Related:
    """The earlier passage that a finding was compared with. Scene 0 is the story file."""

    scene: int
    quote: str
    start: int = 0
    #: Where the passage has the same fault: the text that should stand in its place.
    correction: str | None = None


@frozen
class Finding:
    kind: str
    #: Where in the scene. Only findings about the plan, and MINOR ones, may have no place.
    span: Span | None
    message: str
    related: tuple[Related, ...] = ()
    #: What it concerns, for rungs and reports: a phrase, a thread's id, an obligation.
    about: str = ""
    #: The text that should stand in place of the span, where there is only one answer.
    correction: str | None = None
    #: For a habit: how often novelists have it, at most, in 10,000 words.
    usual: float | None = field(default=None, kw_only=True)
    #: An uncertain finding is MINOR, whatever its kind.
    certain: bool = True
    #: The scene's number. The core sets it, except in a plan check.
    scene: int = 0
    #: Set by the core, from the kind.
    severity: Severity = field(default=Severity.MINOR, kw_only=True)

    @property
    def quote(self) -> str:
        return self.span.text if self.span else ""

    @property
    def blocks(self) -> bool:
        return self.severity.blocks
