"""The immutable input of every check, reader and rung."""

from __future__ import annotations

from typing import Any

from attrs import field, frozen

from redthread_core.errors import Skip
from redthread_core.facts import Fact
from redthread_core.history import History, Past
from redthread_core.model import Model
from redthread_core.scene_record import Record
from redthread_core.story import Character, Plan, SceneSpec, Story, Voice
from redthread_core.text import Text, words_in

#: The last cast and its names. A book has one cast, which is too large to hash for every scene.
_named: list[tuple[object, object, frozenset[str]]] = [((), (), frozenset())]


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
    #: The story's, or the one that a manuscript keeps to; None if it keeps to none.
    voice: Voice | None = None
    #: What the writer was told, where a model wrote this text just now.
    instructions: str = ""
    #: Whether the book ends here.
    last: bool = False
    #: The next scene, where this one is being written into the middle of a book.
    following: Text | None = None
    #: Obligations that earlier scenes left unmet, as (thread, obligation).
    debts: tuple[tuple[str, str], ...] = ()
    #: The settings of the plugin that is being called, in the class that it declared.
    options: Any = None
    planned: Plan | None = None
    critic: Model | None = None
    #: What the readers that use a model made of this text.
    records: tuple[Record, ...] = ()
    #: Of a new draft: the system prompt, the brief, and each request and reply in turn. A question
    #: that is asked as a further turn costs a server with a prefix cache very little.
    conversation: tuple[str, ...] = ()
    #: The places and things that a manuscript names. Each one's `role` says which it is.
    named: tuple[Character, ...] = ()
    #: Every scene, this one and later ones too, where a finished text is being checked.
    book: tuple[Text, ...] = ()

    @property
    def number(self) -> int:
        return len(self.past.texts) + 1

    @property
    def names(self) -> frozenset[str]:
        """Every folded word of the names and aliases in `cast` and `named`, with its possessive."""
        if (known := _named[0])[0] is not self.cast or known[1] is not self.named:
            called = " ".join(n for c in (*self.cast, *self.named) for n in (c.name, *c.aliases))
            proper = words_in(" ".join(word for word in called.split() if not word.islower()))
            names = frozenset(word + end for word in proper if word != "the" for end in ("", "'s"))
            known = _named[0] = self.cast, self.named, names
        return known[2]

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
    def owed(self) -> tuple[tuple[str, str], ...]:
        """Its debts and its own obligations, as (thread, obligation)."""
        own = ((t.thread, event) for t in self.spec.transitions for event in t.obligations)
        return tuple(dict.fromkeys((*self.debts, *own)))

    @property
    def record(self) -> Record:
        if not self.records:
            raise Skip("no model has made a record of the scene")
        return self.records[0]

    @property
    def model(self) -> Model:
        if self.critic is None:
            raise Skip("needs a model")
        return self.critic
