"""What an operation reports as it works. `str(event)` is a line for a log."""

from __future__ import annotations

from attrs import frozen

from redthread.phrasing import duration

__all__ = [
    "Event",
    "ModelChosen",
    "Notice",
    "RepairTried",
    "SceneChecked",
    "SceneCommitted",
    "ScenePlanned",
    "SceneStarted",
    "ScenesRead",
    "StageEnded",
    "Working",
]


class Event:
    """Later releases may add kinds of event, and fields."""


@frozen
class Notice(Event):
    """Anything that is only for a person to read, such as a retry or a warning."""

    message: str

    def __str__(self) -> str:
        return self.message


@frozen
class Working(Event):
    """A step has begun that has no parts to count, and may take a while."""

    #: Such as "reading novel.docx".
    what: str

    def __str__(self) -> str:
        return self.what


@frozen
class ModelChosen(Event):
    #: "model" for the writer, or "critic".
    role: str
    name: str
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.role}: {self.name}" + f" ({self.reason})" * bool(self.reason)


@frozen
class ScenePlanned(Event):
    scene: int
    total: int
    summary: str

    def __str__(self) -> str:
        return f"plan: scene {self.scene}/{self.total}: {self.summary}"


@frozen
class SceneStarted(Event):
    scene: int
    total: int
    planned_words: int
    #: The share of the book that is written, from 0 to 1.
    done: float
    seconds_left: float | None

    def __str__(self) -> str:
        left = "" if self.seconds_left is None else f", about {duration(self.seconds_left)} left"
        return f"{self.done:.0%}{left}: scene {self.scene}/{self.total}, {self.planned_words} words"


@frozen
class StageEnded(Event):
    scene: int
    #: "draft", "check", "repair", "read" or "gate".
    stage: str
    seconds: float
    detail: str

    def __str__(self) -> str:
        return f"  {self.stage:7}{self.seconds:6.1f} s  {self.detail}".rstrip()


@frozen
class RepairTried(Event):
    scene: int
    rung: str
    kind: str
    #: "kept", "reverted" or "failed".
    outcome: str
    reason: str
    quote: str

    def __str__(self) -> str:
        reason = f" ({self.reason})" if self.reason else ""
        return f"    {self.rung} on {self.kind}: {self.outcome}{reason}, at {self.quote!r}"


@frozen
class SceneCommitted(Event):
    """The scene is in the journal, and its file is in scenes/."""

    scene: int
    words: int
    facts: int

    def __str__(self) -> str:
        return f"  commit scene {self.scene}: {self.words} words, {self.facts} facts"


@frozen
class SceneChecked(Event):
    """One scene of many has been read, in `check`, `report`, `import_`, `sync` and the like."""

    scene: int
    total: int

    def __str__(self) -> str:
        return f"checked scene {self.scene}/{self.total}"


@frozen
class ScenesRead(Event):
    """A model has finished with another scene of a book that is being checked."""

    #: "recorded" while each scene is read by itself, and then "compared".
    stage: str
    done: int
    total: int
    #: Until the end of this stage.
    seconds_left: float | None

    def __str__(self) -> str:
        left = f", about {duration(self.seconds_left)} left" if self.seconds_left else ""
        return f"{self.stage} {self.done}/{self.total} scenes{left}"
