"""The story: its world, voice, cast and threads. What the author supplied is never replaced."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from attrs import evolve

from redthread.planning.asking import (
    LONGEST_PHRASE,
    LONGEST_SENTENCE,
    Objection,
    Planner,
    echoes,
    misgivings,
    opening,
    phrase,
    sentence,
    tidy,
)
from redthread.resources import data, prompt
from redthread_core import Character, Story, Thread, words_in

RULES = 2


def ask_for_world(planner: Planner, story: Story, fixed: frozenset[str] = frozenset()) -> Story:
    """`fixed` names the parts of the voice that the author chose."""
    persons, tenses = _allowed("person", story.premise), _allowed("tense", story.premise)
    fields: dict[str, Any] = {
        "title": phrase("The " if story.voice.language.startswith("en") else ""),
        "setting": phrase(),
        "rules": {"type": "array", "items": sentence(), "minItems": 1, "maxItems": RULES + 1},
        "person": {"type": "string", "enum": persons},
        "tense": {"type": "string", "enum": tenses},
    }
    question = prompt("plan_world", count=RULES, persons=persons, tenses=tenses)
    answer = planner.ask(story, question, fields, "the world")
    voice = {part: answer[part] for part in ("person", "tense") if part not in fixed}
    given = dict.fromkeys(tidy(rule, LONGEST_SENTENCE) for rule in answer["rules"])
    rules = [rule for rule in given if rule and not echoes(rule, [question])]
    return evolve(
        story,
        title=story.title or tidy(answer["title"], LONGEST_PHRASE),
        setting=story.setting or tidy(answer["setting"], LONGEST_PHRASE),
        rules=story.rules or tuple(rules),
        voice=evolve(story.voice, **voice),
    )


def _allowed(part: str, premise: str) -> list[str]:
    """Left a free choice, a small model tosses a coin, and then cannot hold to the result."""
    choices = data("planning")["voice"][part]
    return next(list(choice["allow"]) for choice in choices if re.search(choice["if"], premise))


def ask_for_cast(planner: Planner, story: Story, size: int) -> Story:
    parts = data("planning")["parts"]
    english = story.voice.language.startswith("en")
    while (index := len(story.cast)) < size:
        taken = [character.name for character in story.cast]
        fields: dict[str, Any] = {
            "name": _new_name(taken) if english else phrase(),
            "pronoun": {"type": "string", "enum": ["she", "he"]},
            "role": phrase("(a|an|the) " if english else ""),
        }
        question = prompt("plan_character", part=parts[min(index, len(parts) - 1)], taken=taken)
        answer = planner.ask(
            story, question, fields, f"character {index + 1}", _is_new(taken), temperature=0.9
        )
        role = tidy(answer["role"], LONGEST_PHRASE)
        newcomer = Character(tidy(answer["name"], 60), role, answer["pronoun"])
        story = evolve(story, cast=(*story.cast, newcomer))
    return evolve(story, cast=with_short_names(story.cast))


def _new_name(taken: Sequence[str]) -> dict[str, str]:
    """A small model hands back the name it was told not to use, unless that initial is barred."""
    initials = "".join(sorted(set(ascii_uppercase) - {name[0] for name in taken}))
    return {"type": "string", "pattern": f"^[{initials}][a-z]{{2,9}} [A-Z][a-z]{{2,11}}$"}


def _is_new(taken: Sequence[str]) -> Objection:
    titles = set(data("planning")["titles"].split())

    def given_name(name: str) -> list[str]:
        return [word for word in words_in(name) if word not in titles][:1]

    def objection(answer: dict[str, Any]) -> str | None:
        name = tidy(answer["name"], 60)
        clash = not given_name(name) or given_name(name) in map(given_name, taken)
        return f"the name {name!r} is taken" if clash else None

    return objection


def with_short_names(cast: Sequence[Character]) -> tuple[Character, ...]:
    """Plans use full names and prose uses short ones, so each unshared part becomes an alias."""
    titles = set(data("planning")["titles"].split())
    parts = [part for character in cast for part in {*character.name.split(), *character.aliases}]

    def aliases(character: Character) -> tuple[str, ...]:
        own = [p for p in character.name.split() if parts.count(p) == 1 and p != character.name]
        usable = [
            p for p in own if p[0].isupper() and len(p) > 1 and p.lower().strip(".") not in titles
        ]
        return tuple(dict.fromkeys((*character.aliases, *usable)))

    return tuple(evolve(character, aliases=aliases(character)) for character in cast)


def ask_for_threads(planner: Planner, story: Story, scheduled: Sequence[Thread]) -> Story:
    names = [character.name for character in story.cast]
    for index, thread in enumerate(scheduled):
        cast = _thread_cast(names, index)
        thread = evolve(thread, cast=cast)
        people = [story.short_name(name) for name in cast]
        fields = {
            "goal": sentence(opening(story, people[:1], "wanting")),
            "secret": sentence(opening(story, people[-1:], "hiding")),
            "payoff": sentence(opening(story, people[:1])),
        }
        question = prompt("plan_thread", thread=thread, people=people)
        answer = planner.ask(story, question, fields, f"thread {thread.id}", misgivings(story))
        goal, secret, payoff = (tidy(answer[field], LONGEST_SENTENCE) for field in fields)
        payoff = story.ending if thread.main and story.ending else payoff
        filled = evolve(thread, name=goal, secret=secret, payoff=payoff)
        story = evolve(story, threads=(*story.threads, filled))
    return story


def _thread_cast(names: Sequence[str], index: int) -> tuple[str, ...]:
    """The main plot is the first two characters'. Each subplot belongs to a later one."""
    if index == 0 or len(names) < 3:
        return tuple(names[:2])
    lead = names[2 + (index - 1) % (len(names) - 2)]
    return lead, names[(index - 1) % 2]
