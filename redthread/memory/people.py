"""Who is spoken of, and who is dead."""

from __future__ import annotations

import re

from redthread.memory.recall import is_vouched
from redthread.resources import data
from redthread_core import Fact, Ledger, Source, Story
from redthread_core.book import Book


def mentioned(words: str, story: Story) -> list[str]:
    """The full names of the cast that `words` speak of, in the order in which they do."""
    places = sorted(
        (found.start(), -len(name), character.name)
        for character in story.cast
        for name in (character.name, *character.aliases)
        if (found := re.search(rf"\b{re.escape(name)}\b", words))
    )
    return list(dict.fromkeys(name for _, _, name in places))


def holder_of(secret: str, story: Story) -> str:
    """Whose secret it is: the first person named in it, after any "Ana learns that"."""
    learnt = re.split(data("planning")["wordings"]["learning"], secret, maxsplit=1)[-1]
    return next(iter(mentioned(learnt, story)), "")


def death_of(name: str, ledger: Ledger) -> Fact | None:
    """One that the narrator or the author states outright. It may still have been misread."""
    death = ledger.current(name, "status")
    stated = death and death.object == "dead" and death.certain and not death.explained
    return death if stated else None


def is_confirmed(death: Fact, book: Book) -> bool:
    """By the author's pin, the plan, an examined model, or the author's own plain words."""
    commit = book.commit_at(death.scene)
    if death.source is Source.AUTHOR or death.subject in book.plan.dead_before(death.scene + 1):
        return True
    if commit is None:
        return False
    examined = {record.reader for record in commit.verdict.records if record.examined}
    if death.reader in examined:
        return True
    names = (n for c in book.plan.story.cast if c.name == death.subject for n in c.own_names)
    return death.quote in commit.authored and any(name in death.quote for name in names)


def confirmed_deaths(book: Book, ledger: Ledger) -> dict[str, Fact]:
    """Any reader's word on a death counts, so long as nothing since has undone it."""
    return {
        person.name: death
        for person in book.plan.story.cast
        if death_of(person.name, ledger)
        for death in ledger.history(person.name, "status")
        if death.object == "dead" and is_vouched(death)
        if is_confirmed(death, book)
    }
