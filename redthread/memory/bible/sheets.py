"""What a book says of each of its names, and of time."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from attrs import frozen

from redthread.memory.bible.names import Entry, Names
from redthread.resources import data, patterns_in
from redthread_core import TIMELINE, Fact, FactKind, Source, Text

#: A sheet has at most this many sentences that say what somebody is.
DESCRIPTIONS = 4
_pattern = patterns_in("bible", 0)


@frozen
class Sheet:
    entry: Entry
    #: Each has the other person's name for its `subject`, and what they are to this one.
    ties: tuple[Fact, ...]
    #: Of it, and of what it owns.
    facts: tuple[Fact, ...]


def sheets_of(names: Names, facts: Iterable[Fact], texts: Sequence[Text]) -> tuple[Sheet, ...]:
    owners = {name: entry.name for entry in names.entries for name in (*entry.aliases, entry.name)}
    said: dict[str, dict[tuple[str, ...], Fact]] = defaultdict(dict)
    ties: dict[str, dict[tuple[str, ...], Fact]] = defaultdict(dict)
    for fact in filter(_belongs_on_a_sheet, facts):
        owner = fact.subject if fact.subject in owners else fact.subject.partition("'s ")[0]
        key = fact.subject, fact.predicate, fact.object
        if (other := fact.predicate.removeprefix("kin of ")) != fact.predicate:
            for name in (owner, other):
                ties[owners.get(name, name)].setdefault(key, fact)
        else:
            said[owners.get(owner, owner)].setdefault(key, fact)
    return tuple(
        Sheet(
            entry,
            tuple(ties[entry.name].values()),
            (*_authors(entry), *_in_order(said[entry.name].values(), _descriptions(entry, texts))),
        )
        for entry in names.entries
    )


def _belongs_on_a_sheet(fact: Fact) -> bool:
    """What lasts, and is told or remembered. Of what people say, only ties are kept."""
    lasting = fact.kind is FactKind.DETAIL or fact.predicate in data("bible")["lasting"]
    tie = fact.source is Source.SPEAKER and fact.predicate.startswith("kin of ")
    remembered = fact.source is Source.MEMORY and fact.predicate != "age"
    return lasting and bool(fact.quote) and (fact.source is Source.NARRATOR or remembered or tie)


def _in_order(facts: Collection[Fact], descriptions: Iterable[Fact]) -> list[Fact]:
    """Guesses come last."""
    described = {(fact.scene, fact.start) for fact in facts if fact.predicate == "described as"}
    more = (fact for fact in descriptions if (fact.scene, fact.start) not in described)
    return sorted((*facts, *more), key=lambda fact: (is_guess(fact), fact.scene, fact.start))


def is_guess(fact: Fact) -> bool:
    """Whether it hangs on whom a pronoun means, or on who is speaking."""
    narrated = fact.source is not Source.SPEAKER and re.search(r"\b(?:I|[Mm]y)\b", fact.quote)
    return not (fact.certain or narrated)


def _authors(entry: Entry) -> Iterator[Fact]:
    for trait, value in entry.right.items():
        yield Fact(entry.name, trait, value, source=Source.AUTHOR)


def _descriptions(entry: Entry, texts: Sequence[Text]) -> list[Fact]:
    """As in "Ana was a small, quick woman" and "Ana, the vicar's widow"."""
    called, found = sorted((entry.name, *entry.aliases), key=len, reverse=True), []
    for scene, start in sorted(entry.sentences):
        text = texts[scene - 1]
        sentence = text.sentence_at(start)
        told = text.narration[sentence.start : sentence.end]
        name = next((name for name in called if name in told), None)
        at = told.index(name) if name else 0
        if (
            name
            and not _pattern("before_another").search(told, 0, at)
            and (said := _pattern("described").match(told, at + len(name)))
        ):
            found.append(
                Fact(
                    entry.name,
                    "described as",
                    said[1],
                    quote=sentence.text,
                    start=start,
                    scene=scene,
                )
            )
        if len(found) == DESCRIPTIONS:
            break
    return found


def timeline_of(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """Dates, times of day, spans and ages, in the order of the book."""
    timed = (
        f for f in facts if f.quote and (f.subject == TIMELINE or f.predicate in ("age", "born"))
    )
    return tuple(sorted(timed, key=lambda fact: (fact.scene, fact.start)))


def in_words(fact: Fact, on_sheet_of: str = "") -> str:
    """Such as "eyes: green", "car, make: Subaru" or "Kit is Jo's sister"."""
    if fact.subject == TIMELINE:
        return fact.object + " (spoken of)" * (not fact.certain)
    doubt = " (a guess)" * is_guess(fact)
    if (other := fact.predicate.removeprefix("kin of ")) != fact.predicate:
        return f"{fact.subject} is {other}'s {fact.object}{doubt}"
    subject = fact.subject.removeprefix(on_sheet_of).removeprefix("'s ")
    return f"{subject}{', ' * bool(subject)}{fact.predicate}: {fact.object}{doubt}"
