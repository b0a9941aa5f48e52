"""The forms that name one person, place or thing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from attrs import define, field

from redthread.memory.bible.sightings import Form, Usage
from redthread.memory.bible.sorting import Pronoun, Sort, pronoun_of
from redthread.memory.bible.words import bare, is_given, listed

#: Two names are two people's if more than this share of the rarer's sentences have the other too.
TOGETHER = 0.11


@define(eq=False)
class Group:
    sort: Sort
    forms: dict[Form, Usage] = field(factory=dict)
    usage: Usage = field(factory=Usage)
    narrates: bool = False

    def take(self, forms: Mapping[Form, Usage]) -> None:
        self.forms |= forms
        for usage in forms.values():
            self.usage.add(usage)

    @property
    def pronoun(self) -> Pronoun:
        return pronoun_of(self.forms, self.usage) if self.sort == "person" else ""

    @property
    def titles(self) -> set[str]:
        return {bare(form.title) for form in self.forms} - {""}

    @property
    def surnames(self) -> set[str]:
        firsts = {form.names[0] for form in self.forms if form.names[1:]}
        formal = listed("plain", "married", "ranks", "titles") - listed("courtesies")
        named = (
            f
            for f in self.forms
            if f.names[1:]
            or (f.names and bare(f.title) in formal)
            or (
                f.title == "Miss"
                and f.names
                and Form("", f.names) not in self.forms
                and not is_given(f.names[0])
            )
        )
        return {form.names[-1] for form in named} - firsts

    @property
    def given_names(self) -> set[str]:
        return {form.names[0] for form in self.forms if form.names} - self.surnames

    def is_apart_from(self, other: Usage) -> bool:
        """One person is seldom called by two names in one sentence."""
        ours, theirs = self.usage.sentences, other.sentences
        return len(ours & theirs) > TOGETHER * min(len(ours), len(theirs))


def most_named(groups: Iterable[Group]) -> Group | None:
    return max(groups, key=lambda group: group.usage.count, default=None)
