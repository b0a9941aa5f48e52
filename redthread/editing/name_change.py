"""Which words of a text a renaming changes, and which it leaves."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, TypeVar

from attrs import frozen

from redthread.memory.wording import reworded
from redthread.phrasing import did_you_mean
from redthread.resources import data
from redthread_core import Character, InputError, Story
from redthread_core.records import from_data, to_data

T = TypeVar("T")
#: Keys whose values are identifiers or settings, and no part of the story's wording.
_NOT_WORDING = {
    "id",
    "depends",
    "thread",
    "keeps",
    "plants",
    "pays",
    "status",
    "kind",
    "reader",
    "sort",
    "banned",
}
#: How many characters on either side of a name are looked at.
_CONTEXT = 40
#: Underscores mark italics, so they end a word. A bare apostrophe is a possessive: "James' coat".
_WHOLE_NAME = r"""(?x)
(?<![^\W_]) (?<![^\W_]['’])
(?P<stammer> (?: (?P<start>[A-Z][a-z]?)- (?=(?P=start)) )* )
(?P<name> (?-x:{names}) ) (?! [^\W_] | -[A-Z] | ['’]t\b )
(?P<mark> (?<=s)['’](?=\ [a-z]) )?
"""


@frozen
class NameChange:
    #: Each old form of the name, and what it becomes.
    forms: Mapping[str, str]
    #: Longer names that hold one of those forms and are somebody else's.
    others: tuple[str, ...] = ()

    def sightings(self, text: str) -> Iterator[tuple[re.Match[str], str | None]]:
        """Each whole-word use, with its replacement, or None where it reads as an ordinary word."""
        forms = {old.upper(): new.upper() for old, new in self.forms.items()} | dict(self.forms)
        names = "|".join(map(re.escape, sorted((*forms, *self.others), key=len, reverse=True)))
        for found in re.finditer(_WHOLE_NAME.format(names=names), text):
            if (new := forms.get(found["name"])) is None or _is_part_of_a_name(found):
                continue
            stammer = "".join(f"{new[: len(part)]}-" for part in found["stammer"].split("-")[:-1])
            possessive = found["mark"] + "s" * (not new.endswith("s")) if found["mark"] else ""
            yield found, None if _is_ordinary(found) else stammer + new + possessive

    def text(self, text: str) -> str:
        for found, new in reversed(list(self.sightings(text))):
            text = text if new is None else text[: found.start()] + new + text[found.end() :]
        return text

    def value(self, value: T) -> T:
        return from_data(self.data(to_data(value)), type(value))

    def data(self, plain: Any) -> Any:
        return reworded(plain, self.text, _NOT_WORDING)


def _is_part_of_a_name(found: re.Match[str]) -> bool:
    """As in "Mary-Ann", and not as in "half-Ann"."""
    before = found.string[max(0, found.start() - _CONTEXT) : found.start()]
    return re.search(r"\b[A-Z]\w*-\Z", before) is not None


def _is_ordinary(found: re.Match[str]) -> bool:
    """As in "Will you come?", "the first of May" or "Victoria Station"."""
    before = found.string[max(0, found.start() - _CONTEXT) : found.start()]
    after = found.string[found.end("name") :][:_CONTEXT]
    return any(
        (not words or found["name"].lower() in words)
        and leading.search(before)
        and trailing.match(after)
        for words, leading, trailing in _other_senses()
    )


@cache
def _other_senses() -> list[tuple[list[str], re.Pattern[str], re.Pattern[str]]]:
    table = data("renaming")
    return [
        (
            table["words"][rule["words"]].split() if "words" in rule else [],
            re.compile(rf"(?x)(?:{rule.get('before', '')})\Z"),
            re.compile(f"(?x){rule.get('after', '')}"),
        )
        for rule in table["sense"]
    ]


def name_change(story: Story, old: str, new: str, prose: str = "") -> NameChange:
    old, new = " ".join(old.split()), " ".join(new.split())
    if not re.fullmatch(r"[^\W\d_][\w'’. -]{0,59}", new):
        raise InputError(f"{new!r} is not a name: use letters, spaces, hyphens and apostrophes.")
    bearers = _bearers(story, old)
    if len(bearers) != 1:  # a family's name, or somebody whom only the prose knows
        return _change_of_word(story, next(iter(bearers.values()), old), new, prose)
    ((character, old),) = bearers.items()
    if " " in new and " " not in old:
        old = character.name
    was, now = old.split(), new.split()
    forms = {old: new}
    if len(was) > 1:
        ends = [(was[0], now[0]), (was[-1], now[-1])]
        forms |= dict(zip(was, now, strict=True) if len(was) == len(now) else ends)
    rest = [name for c in story.cast if c is not character for name in (c.name, *c.aliases)]
    # A family name that is shared is changed only where it is surely this person's.
    shared = {part for name in rest for part in name.split()} - {*character.aliases}
    forms = {a: b for a, b in forms.items() if a != b and (a not in shared or a == character.name)}
    if not forms:
        raise InputError(f"that would change nothing: the name is {character.name}.")
    if taken := next((name for name in rest if name in forms.values()), None):
        raise InputError(
            f"{taken} is already somebody's name, and the two could not be told apart."
        )
    return NameChange(forms, tuple(name for name in rest if name not in forms))


def _bearers(story: Story, name: str) -> dict[Character, str]:
    """The characters whom a name may mean, each with the name as the story spells it."""
    whole, part = (
        {c: form for c, forms in called for form in forms if form.casefold() == name.casefold()}
        for called in (
            [(c, (c.name, *c.aliases)) for c in story.cast],
            [(c, tuple(c.name.split())) for c in story.cast],
        )
    )
    return whole or part


def _change_of_word(story: Story, old: str, new: str, prose: str) -> NameChange:
    change = NameChange({old: new})
    known = [form for c in story.cast for form in (c.name, *c.aliases)]
    if not old[:1].isupper() or not any(change.sightings(" ".join((*known, prose)))):
        raise InputError(
            f"neither the cast nor the prose has a name {old!r}; {did_you_mean(old, known)}"
        )
    renamed = [change.text(character.name) for character in story.cast]
    if len(set(renamed)) < len(renamed):
        raise InputError("two of the cast would then have the same name.")
    return change
