"""The immutable input of every check, reader and rung."""

from __future__ import annotations

from typing import Any

from attrs import field, frozen

from redthread_core.errors import Skip
from redthread_core.facts import Fact
from redthread_core.history import History, Past
from redthread_core.model import Model
from redthread_core.story import Character, Plan, SceneSpec, Story
from redthread_core.text import Text


@frozen
class Scene:
    """One scene and what surrounds it. Asking for something that is absent skips the check."""

    text: Text
    past: Past = field(factory=lambda: History().view())
    #: From the story file, or inferred from a manuscript.
    cast: tuple[Character, ...] = ()
    #: What the readers found in this text.
    facts: tuple[Fact, ...] = ()
    language: str = "en"
    #: Whether the book ends here.
    last: bool = False
    #: The next scene, where this one is being written into the middle of a book.
    following: Text | None = None
    #: The settings of the plugin that is being called, in the class that it declared.
    options: Any = None
    planned: Plan | None = None
    critic: Model | None = None

    @property
    def number(self) -> int:
        return len(self.past.texts) + 1

    @property
    def previous(self) -> Text | None:
        return self.past.texts[-1] if self.past.texts else None

    @property
    def plan(self) -> Plan:
        if self.planned is None:
            raise Skip("needs a plan")
        return self.planned

    @property
    def story(self) -> Story:
        return self.plan.story

    @property
    def spec(self) -> SceneSpec:
        return self.plan.scenes[self.number - 1]

    @property
    def model(self) -> Model:
        if self.critic is None:
            raise Skip("needs a model")
        return self.critic
