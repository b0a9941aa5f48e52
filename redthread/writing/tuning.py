"""How to drive one model: brief size, sampler and way of drafting."""

from __future__ import annotations

import sys
from collections.abc import Mapping

from attrs import evolve, field, frozen

from redthread.memory.so_far import record_of
from redthread.models.profile import Profile, load_profile
from redthread.models.size import is_small, is_strong
from redthread.resources import data
from redthread.store.settings import Mechanism, Settings
from redthread_core import Capabilities
from redthread_core.book import Book

#: A brief's budget, for a small model and for any other.
BRIEF_TOKENS = {True: 1500, False: 4000}
#: A trusted model's, if that is at most a third of its context. Whole scenes fill most of it.
TRUSTED_BRIEF_TOKENS = 16_000
#: A cautious figure, to leave room in the context for the scene itself.
TOKENS_PER_WORD = 1.75
#: Room is kept for a scene that runs to this multiple of its length.
OVERRUN = 1.3
#: Each table of sampler.toml, the best first, with the setting that a server must have for it.
_FAMILIES = {"with_dry": "dry_multiplier", "with_repeat_penalty": "repeat_penalty"}


@frozen
class Tuning:
    context: int
    brief_tokens: int
    by_beats: bool
    drafts: int
    temperature: float
    sampler: Mapping[str, float] = field(hash=False)
    without: tuple[Mechanism, ...] = ()
    #: Where settings of the sampler go under full pressure.
    pressed: Mapping[str, float] = field(factory=dict, hash=False)
    model: str = ""
    small: bool = False
    tell_secrets: bool = False
    #: Whether it is told to write in dialogue, and given what is owed point by point.
    led: bool = False
    #: Whether it is large and has shown that it reads well, so that no MINOR fault cuts its draft.
    trusted: bool = False
    #: Whether the author or `bench` set the brief's budget.
    budget_given: bool = False

    @property
    def weak(self) -> bool:
        return self.small or self.led

    def for_scene(self, book: Book, number: int) -> Tuning:
        if self.weak or not record_of(book.commit_at(number - 1)).examined:
            return self
        most = max(self.brief_tokens, min(TRUSTED_BRIEF_TOKENS, self.context // 3))
        return evolve(
            self, trusted=True, brief_tokens=self.brief_tokens if self.budget_given else most
        )

    def under(self, pressure: float) -> Tuning:
        sampler = {"temperature": self.temperature, **self.sampler}
        for name, most in self.pressed.items() if pressure else ():
            sampler[name] = round(sampler[name] + pressure * (most - sampler[name]), 3)
        return evolve(self, temperature=sampler.pop("temperature"), sampler=sampler)

    def room(self, words: int) -> int:
        """The tokens left for a brief beside a scene of this length."""
        return self.context - round(words * TOKENS_PER_WORD * OVERRUN) - 100

    @property
    def longest_scene(self) -> int:
        """The most words that a scene is stretched to, so that its brief still has room."""
        spare = self.room(0) - min(self.brief_tokens, self.context // 3)
        return int(spare / (TOKENS_PER_WORD * OVERRUN))


def tune(settings: Settings, capabilities: Capabilities | None = None) -> Tuning:
    defaults, profile = data("sampler"), load_profile(settings.model) or Profile(settings.model)
    small = is_small(settings.model)
    led = not (small or is_strong(settings.model))
    defaults = defaults | (defaults["led"] if led else {})
    followed = profile.degrades_at and (profile.sound_up_to or profile.degrades_at // 2)
    told = profile.keeps_secrets if settings.tell_secrets is None else settings.tell_secrets
    known = capabilities.samplers if capabilities else frozenset()
    family = next((name for name, setting in _FAMILIES.items() if setting in known), "")
    sampler = {
        "temperature": defaults["temperature"],
        **defaults.get(family, {}),
        **profile.sampler,
        **settings.sampler,
    }
    pressed = {
        k: v for k, v in defaults["pressed"].get(family, {}).items() if k not in settings.sampler
    }
    if "sampler" in settings.without:
        sampler = {"temperature": sampler["temperature"], **defaults["plain"]}
    return Tuning(
        min(settings.context or sys.maxsize, capabilities.context if capabilities else sys.maxsize),
        settings.brief_tokens or followed or BRIEF_TOKENS[small],
        settings.drafting == "beats" or (settings.drafting == "auto" and profile.by_beats),
        settings.drafts,
        sampler.pop("temperature"),
        {name: int(value) if value == int(value) else value for name, value in sampler.items()},
        settings.without,
        {} if {"sampler", "pressure"}.intersection(settings.without) else pressed,
        settings.model,
        small,
        bool(told),
        led,
        budget_given=bool(settings.brief_tokens or followed),
    )
