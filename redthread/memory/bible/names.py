"""The people, places and things that a book names."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from attrs import evolve, field, frozen

from redthread.memory.bible.corrections import NO_CORRECTIONS, Corrections, Listed, trait_of
from redthread.memory.bible.grouping import grouped
from redthread.memory.bible.groups import Group
from redthread.memory.bible.narrator import is_first_person, with_narrator
from redthread.memory.bible.sightings import Form, Usage, sightings
from redthread.memory.bible.sorting import Pronoun, Sort
from redthread.memory.bible.titles import is_wife
from redthread.memory.bible.words import is_given
from redthread_core import NARRATOR, Character, Text


@frozen
class Entry:
    name: str
    sort: Sort
    aliases: tuple[str, ...] = ()
    pronoun: Pronoun = ""
    narrator: bool = False
    #: How often each scene names it.
    scenes: Mapping[int, int] = field(factory=dict, hash=False)
    #: The scene and offset of each sentence that does.
    sentences: frozenset[tuple[int, int]] = frozenset()
    #: What the author has said is right.
    right: Mapping[str, str] = field(factory=dict, hash=False)

    @property
    def mentions(self) -> int:
        return sum(self.scenes.values())

    def as_character(self) -> Character:
        role = NARRATOR if self.narrator else "" if self.sort == "person" else self.sort
        return Character(self.name, role, self.pronoun, self.aliases, self.right)


@frozen
class Names:
    #: The most mentioned first.
    entries: tuple[Entry, ...] = ()

    def of(self, sort: Sort) -> list[Entry]:
        return [entry for entry in self.entries if entry.sort == sort]

    @cached_property
    def cast(self) -> tuple[Character, ...]:
        return tuple(entry.as_character() for entry in self.of("person"))

    @cached_property
    def named(self) -> tuple[Character, ...]:
        return tuple(entry.as_character() for entry in self.entries if entry.sort != "person")


def read_names(texts: Sequence[Text], corrections: Corrections = NO_CORRECTIONS) -> Names:
    usages = sightings(texts)
    groups, first_person = grouped(usages), is_first_person(texts)
    chosen = any(person.narrator for person in corrections.person)
    if first_person and not chosen:
        groups = with_narrator(groups, texts)
    entries = list(_corrected(groups, usages, corrections, texts))
    if first_person and not (chosen or any(entry.narrator for entry in entries)):
        entries.append(Entry(NARRATOR, "person", narrator=True))
    return Names(tuple(sorted(entries, key=lambda entry: -entry.mentions)))


def _corrected(
    groups: Sequence[Group],
    usages: Mapping[Form, Usage],
    corrections: Corrections,
    texts: Sequence[Text],
) -> Iterator[Entry]:
    """A form that the author has not listed follows the commonest listed form of its group."""
    lists: dict[Sort, tuple[Listed, ...]] = {
        "person": corrections.person,
        "place": corrections.place,
        "thing": corrections.thing,
    }
    given = {one: Group(sort) for sort, entries in lists.items() for one in entries}
    owners = {_key(name): given[one] for one in given for name in (one.name, *one.aliases)}
    struck = set(map(_key, corrections.not_names))
    for group in groups:
        forms = sorted(group.forms, key=lambda form: -usages[form].count)
        keys = {form: _key(str(form)) for form in forms}
        owner = next((owners[key] for key in keys.values() if key in owners), None)
        if owner is None and struck.isdisjoint(keys.values()):
            yield _entry(group)
        if owner is None:
            continue
        owner.narrates |= group.narrates
        for form, key in keys.items():
            if key not in struck:
                owners.get(key, owner).take({form: usages[form]})
    for one, group in given.items():
        found = _entry(group) if group.forms else Entry(one.name, group.sort)
        typed = (*one.aliases, found.name, *found.aliases)
        aliases = dict.fromkeys(
            (*typed, *(a.removeprefix("the ") for a in typed if a[4:5].isupper()))
        )
        seen = {_key(str(form)) for form in group.forms}
        unseen = [name for name in (one.name, *one.aliases) if _key(name) not in seen]
        yield evolve(
            found,
            name=one.name,
            aliases=tuple(alias for alias in aliases if alias != one.name),
            pronoun=one.pronoun or found.pronoun,
            narrator=group.narrates if one.narrator is None else one.narrator,
            scenes=_with_mentions(found.scenes, unseen, texts) if unseen else found.scenes,
            right={trait_of(key): str(value) for key, value in one.right.items()},
        )


def _key(name: str) -> str:
    return (
        " ".join(name.replace(".", " ").replace("’", "'").split()).casefold().removeprefix("the ")
    )


def _with_mentions(
    scenes: Mapping[int, int], names: Sequence[str], texts: Sequence[Text]
) -> Mapping[int, int]:
    """Count those that only the author knows to be names, such as "Sunday"."""
    counts = {
        number: scenes.get(number, 0) + sum(map(text.raw.count, names))
        for number, text in enumerate(texts, 1)
    }
    return {number: count for number, count in counts.items() if count}


def _entry(group: Group) -> Entry:
    best = max(group.forms, key=lambda form: _fitness(form, group))
    name = group.forms[best].spellings.most_common(1)[0][0]
    if group.narrates and not best.names[1:] and group.given_names and group.surnames:
        given = max(group.given_names, key=lambda one: (group.usage.spellings[one], one))
        name = f"{given} {min(group.surnames)}"
    return Entry(
        name,
        group.sort,
        tuple(spelling for spelling, _ in group.usage.spellings.most_common() if spelling != name),
        group.pronoun,
        group.narrates,
        dict(sorted(group.usage.scenes.items())),
        frozenset(group.usage.sentences),
    )


def _fitness(form: Form, group: Group) -> tuple[bool, bool, bool, int]:
    """A full name is best, unless it is a husband's or has only been used once in jest."""
    usage = group.forms[form]
    full = (
        len(form.names) > 1
        and not is_wife(form)
        and (
            usage.count > 2
            or (is_given(form.names[0]) and not usage.ordinary)
            or (not usage.ordinary and group.usage.count < 30)
        )
    )
    return bool(form.names), full, full and not form.title, usage.count
