"""Give a character another name, everywhere."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

from attrs import evolve, frozen

from redthread.resources import data
from redthread.run.folder import Run
from redthread.run.revisions import revise
from redthread.run.toml_files import did_you_mean
from redthread.steering.corrections import pinning
from redthread.steering.edits import committed_draft, excusing, judged_now
from redthread_core import Character, Fact, InputError, Story
from redthread_core.attempt import Desk
from redthread_core.book import ALIAS, PIN, RETRACT, WAIVER
from redthread_core.records import from_data, to_data

T = TypeVar("T")
#: Keys whose values are identifiers or settings, and no part of the story's wording.
_NOT_WORDING = {
    "id",
    "depends",
    "thread",
    "states",
    "reveal",
    "requires",
    "kind",
    "reader",
    "banned",
}
_SENTENCE_START = re.compile(r"""(?:^|[.!?]["”’']?\s|\n|["“‘])$""")


@frozen
class Renaming:
    #: Each old form of the name, and what it becomes.
    forms: Mapping[str, str]
    #: Longer names that hold one of those forms and are somebody else's.
    others: tuple[str, ...] = ()

    def sightings(self, text: str) -> Iterator[tuple[re.Match[str], str | None]]:
        """Each whole-word use, with its replacement, or None where it reads as an ordinary word."""
        forms = {old.upper(): new.upper() for old, new in self.forms.items()} | dict(self.forms)
        names = "|".join(map(re.escape, sorted((*forms, *self.others), key=len, reverse=True)))
        # A bare apostrophe before a word is a possessive, as in "James' coat".
        whole = rf"(?<!\w)(?<!\w['’-])({names})(?!\w|-[A-Z]|['’]t\b)((?<=s)['’](?= [a-z]))?"
        for found in re.finditer(whole, text):
            if (new := forms.get(found[1])) is None:
                continue
            possessive = found[2] + "s" * (not new.endswith("s")) if found[2] else ""
            yield found, None if _is_ordinary(found) else new + possessive

    def text(self, text: str) -> str:
        for found, new in reversed(list(self.sightings(text))):
            text = text if new is None else text[: found.start()] + new + text[found.end() :]
        return text

    def value(self, value: T) -> T:
        return from_data(self.data(to_data(value)), type(value))

    def data(self, plain: Any) -> Any:
        if isinstance(plain, dict):
            fixed = _NOT_WORDING | ({"to"} if "thread" in plain else set())
            return {key: item if key in fixed else self.data(item) for key, item in plain.items()}
        if isinstance(plain, list):
            return list(map(self.data, plain))
        return self.text(plain) if isinstance(plain, str) else plain


def _is_ordinary(found: re.Match[str]) -> bool:
    """As in "Will you come?" or "Mark my words"."""
    rules, text = data("names"), found.string
    following = re.match(r" (\w+)", text[found.end() : found.end() + 20])
    return bool(
        found[1].lower() in rules["also_verbs"].split()
        and _SENTENCE_START.search(text[max(0, found.start() - 4) : found.start()])
        and following
        and following[1].lower() in rules["after_verbs"].split()
    )


def renaming(story: Story, old: str, new: str, prose: str = "") -> Renaming:
    old, new = " ".join(old.split()), " ".join(new.split())
    if not re.fullmatch(r"[^\W\d_][\w'’. -]{0,59}", new):
        raise InputError(f"{new!r} is not a name: use letters, spaces, hyphens and apostrophes.")
    bearers = _bearers(story, old)
    if len(bearers) != 1:  # a family's name, or somebody whom only the prose knows
        return _of_a_word(story, next(iter(bearers.values()), old), new, prose)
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
    return Renaming(forms, tuple(name for name in rest if name not in forms))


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


def _of_a_word(story: Story, old: str, new: str, prose: str) -> Renaming:
    change, known = (
        Renaming({old: new}),
        [form for c in story.cast for form in (c.name, *c.aliases)],
    )
    if not old[:1].isupper() or not any(change.sightings(" ".join((*known, prose)))):
        raise InputError(
            f"neither the cast nor the prose has a name {old!r}; {did_you_mean(old, known)}"
        )
    renamed = [change.text(character.name) for character in story.cast]
    if len(set(renamed)) < len(renamed):
        raise InputError("two of the cast would then have the same name.")
    return change


def rename(run: Run, desk: Desk, change: Renaming) -> None:
    book = run.book
    stated = list(book.stated())
    revise(run, change.value(book.plan), "a character was renamed")
    for entry in run.journal.live(WAIVER, ALIAS):
        key = "waiver" if entry.type == WAIVER else "entity"
        if (renamed := change.data(entry.data[key])) != entry.data[key]:
            book.record(entry.type, {**entry.data, key: renamed})
    pinned = {from_data(entry.data["fact"], Fact).id for entry in run.journal.live(PIN)}
    for scene_id, fact, retracted in stated:
        if (now := change.value(fact)) == fact:
            continue
        if retracted:
            book.record(RETRACT, {"fact": now.id})
        elif fact.id in pinned:
            book.record(RETRACT, {"fact": fact.id})
            book.record(PIN, pinning(scene_id, now))
    for number, _ in list(book.committed()):
        before = committed_draft(book, number)
        sentences = frozenset(map(change.text, before.author.sentences))
        draft = evolve(
            before,
            text=change.text(before.text),
            author=evolve(before.author, sentences=sentences),
            facts=tuple(map(change.value, before.facts)),
        )
        # A scene that never says the name may still hold facts about its bearer.
        if draft != before:
            blocking = judged_now(book, desk.runner, number, draft).blocking
            draft = excusing(draft, blocking, "only a name was changed")
            desk.commit(number, desk.weigh(number, draft))
