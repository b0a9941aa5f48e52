"""Gather the forms that name one person: Anne, Miss Anne and Anne Elliot, but not Mrs. Elliot."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property

from redthread.memory.bible.groups import Group, most_named
from redthread.memory.bible.nicknames import may_be_short_for, with_nicknames_joined
from redthread.memory.bible.sightings import Form, Usage
from redthread.memory.bible.sorting import pronoun_of, sort_of
from redthread.memory.bible.titles import (
    CHILD,
    RIVAL,
    has_title,
    is_wife,
    is_younger_sister,
    may_bear,
)
from redthread.memory.bible.words import bare, listed, pronoun_of_title


def grouped(usages: Mapping[Form, Usage]) -> list[Group]:
    """The most mentioned first."""
    return _Grouping(usages).done()


class _Grouping:
    def __init__(self, usages: Mapping[Form, Usage]) -> None:
        self._usages = usages
        self._groups: list[Group] = []
        self._by_given: dict[str, list[Group]] = defaultdict(list)
        self._by_surname: dict[str, list[Group]] = defaultdict(list)
        self._sorts = {form: sort_of(form, usage) for form, usage in usages.items()}
        self._surnames = {form.names[-1] for form in usages if form.names[1:]}
        self._last_names = {form.names[-1] for form in usages if form.names}

    def done(self) -> list[Group]:
        forms = sorted(self._usages, key=lambda form: -self._usages[form].count)
        forms = [form for form in forms if not self._is_family(form)]
        for form in sorted((f for f in forms if f.names[1:]), key=lambda f: bool(f.title)):
            self._place_full_name(form)
        single = [form for form in forms if len(form.names) == 1]
        given = {form for form in single if self._is_given(form)}
        for form in sorted((f for f in single if f in given), key=lambda f: bool(f.title)):
            self._place_given_name(form)
        for form in (f for f in single if f.title and f not in given):
            self._place_titled_surname(form)
        for form in (f for f in single if not f.title and f not in given):
            self._place_bare_name(form)
        for form in (f for f in forms if not f.names):
            self._place_title(form)
        return sorted(with_nicknames_joined(self._groups), key=lambda group: -group.usage.count)

    def _is_family(self, form: Form) -> bool:
        """As with "the Tilneys" and "the Miss Thorpes"."""
        usage, name = self._usages[form], "".join(form.names[-1:])
        one = self._last_names.intersection((name[:-1], name.removesuffix("es"))) - {name}
        return (
            name.endswith("s")
            and bool(one)
            and (form.title == "Miss" or not usage.signs["speaks"])
            and (usage.share("article") > 0.3 or bool(form.title))
        )

    def _put(self, form: Form, group: Group | None) -> Group | None:
        if group is None and (sort := self._sorts[form]):
            self._groups.append(group := Group(sort))
        if group:
            group.take({form: self._usages[form]})
        return group

    def _is_given(self, form: Form) -> bool:
        """Whether a lone name is used as a given name, and not as a surname."""
        as_given, as_surname = (
            max((group.usage.count for group in bearers.get(form.names[0], ())), default=0)
            for bearers in (self._by_given, self._by_surname)
        )
        mister = Form("Mr", form.names) in self._usages
        return as_given > 0 and (not as_surname or (as_given >= as_surname and not mister))

    def _place_full_name(self, form: Form) -> None:
        first, last = form.names[0], form.names[-1]
        if self._is_two_names(form):
            return
        if self._sorts[form] != "person" and not self._is_of_people(form):
            self._put(form, None)
            return
        self._sorts[form] = "person"
        if (
            form.names[2:]
            and Form("", form.names[1:]) in self._usages
            and self._usages[form].ordinary
        ):
            first = form.names[1]  # the first word is an office
        namesakes = [] if is_wife(form) else self._by_given[first]
        same = next((group for group in self._by_surname[last] if group in namesakes), None)
        if (group := self._put(form, same)) and not same:
            namesakes.append(group)
            self._by_surname[last].append(group)

    def _is_two_names(self, form: Form) -> bool:
        """As in "to Mrs. Rushworth Maria Bertram was kind", where two happen to meet."""
        parts = ((Form(form.title, form.names[:at]), Form("", form.names[at:])) for at in (1, 2))
        counts = ([getattr(self._usages.get(part), "count", 0) for part in pair] for pair in parts)
        titled = bool(form.title) and len(form.names) > 2
        return titled and self._usages[form].count == 1 and any(min(pair) > 0 for pair in counts)

    def _is_of_people(self, form: Form) -> bool:
        """Whether the parts of a name that shows nothing by itself are a person's."""
        first, last = Form("", form.names[:1]), bare(form.names[-1])
        usage = self._usages[form]
        surname = (
            last in listed("surnames_too")
            and not usage.signs["located"]
            and form.names[0] not in self._surnames
        )
        plain = surname or (last not in listed("place_ends", "thing_ends") and not usage.ordinary)
        known = Form("Mr", form.names[-1:]) in self._usages
        return (
            self._sorts.get(first) == "person"
            and (plain or known)
            and not self._usages[form].signs["article"]
        )

    def _place_given_name(self, form: Form) -> None:
        usage, bearers = self._usages[form], self._by_given[form.names[0]]
        if pronoun := pronoun_of_title(form.title):
            bearers = [group for group in bearers if group.pronoun in (pronoun, "")]
        bearers = _preferring(bearers, lambda g: bare(form.title) in g.titles and form.title)
        if not form.title:  # a Sir John is not called John
            bearers = _preferring(bearers, lambda g: g.titles.isdisjoint(("sir", "lord", "lady")))
        if is_wife(form) or (self._sorts[form] != "person" and self._is_no_person(form)):
            bearers = []
        chief, others = most_named(bearers), sorted(bearers, key=lambda g: -g.usage.count)[1:]
        if chief and others and not form.title:
            if others[0].usage.count >= max(RIVAL, chief.usage.count / 2):
                chief = None
            elif pronoun_of([form], usage) == "she":
                for married in (g for g in others if g.usage.count * 10 < usage.count):
                    self._take_married_name(chief, married)
        self._put(form, chief)

    def _take_married_name(self, woman: Group, namesake: Group) -> None:
        for bearers in (self._by_surname[surname] for surname in namesake.surnames):
            if any(group.pronoun == "he" for group in bearers) and namesake in self._groups:
                woman.take(namesake.forms)
                self._groups.remove(namesake)
                for listing in (bearers, *(self._by_given[name] for name in namesake.given_names)):
                    listing[:] = dict.fromkeys(woman if g is namesake else g for g in listing)

    def _is_no_person(self, form: Form) -> bool:
        usage = self._usages[form]
        likely = self._sorts[form] == "place" or usage.share("article") > 0.5
        return self._sorts[form] is None or (likely and usage.count > 2 and not _has_acted(usage))

    def _place_titled_surname(self, form: Form) -> None:
        usage, bearers = self._usages[form], self._by_surname[form.names[0]]
        fitting = [group for group in bearers if may_bear(group, form, usage)]
        # If Margaret Hale is not Mrs. Hale, then neither is Peggy Hale.
        unfit = [group for group in bearers if group not in fitting and group.pronoun == "she"]
        fitting = [g for g in fitting if not any(may_be_short_for(g, long) for long in unfit)]
        fitting = _preferring(fitting, lambda g: has_title(g, form))
        fitting = _preferring(fitting, lambda g: g.usage.share("father") < CHILD)
        if bare(form.title) == "miss":  # the eldest, since her sisters are Miss Anne and Miss Mary
            fitting = _preferring(fitting, lambda g: not is_younger_sister(g))
        group = self._put(form, most_named(_preferring(fitting, lambda g: g.pronoun)))
        if group and group not in bearers:
            bearers.append(group)

    def _place_bare_name(self, form: Form) -> None:
        name, usage = form.names[0], self._usages[form]
        unlike = self._sorts[form] != "person" and self._is_no_person(form)
        seen, bearers = pronoun_of([], usage), [] if unlike else self._by_surname.get(name, [])
        fitting = [g for g in bearers if len(bearers) == 1 or not seen or g.pronoun in (seen, "")]
        # A bare surname is a man's, unless only women bear it.
        fitting = _preferring(fitting, lambda g: g.pronoun != "she")
        fitting = _preferring(fitting, lambda g: not g.is_apart_from(usage))
        if not fitting and self._sorts[form] == "place":
            fitting = self._houses.get(name, [])
        self._put(form, most_named(fitting))

    @cached_property
    def _houses(self) -> dict[str, list[Group]]:
        """Kellynch Hall is also called Kellynch."""
        forms = ((f, group) for group in self._groups if group.sort == "place" for f in group.forms)
        return {
            f.names[0]: [g] for f, g in forms if bare(" ".join(f.names[1:])) in listed("houses")
        }

    def _place_title(self, form: Form) -> None:
        """The Admiral is Admiral Croft, if he is the only admiral who matters."""
        title, usage = bare(form.title), self._usages[form]
        if title in listed("plain", "married", "unmarried", "courtesies"):
            return
        holders = [g for g in self._groups if g.sort == "person" and title in g.titles]
        chief = None if title in listed("her_kin", "his_kin") else most_named(holders)
        if chief is None:
            self._put(form, None)
        elif all(chief.usage.count > 2 * g.usage.count for g in holders if g is not chief):
            self._put(form, None if chief.is_apart_from(usage) and chief.usage.count < 5 else chief)


def _has_acted(usage: Usage) -> bool:
    return usage.share("speaks") + usage.share("person") > 0.05


def _preferring(groups: list[Group], test: Callable[[Group], object]) -> list[Group]:
    """Those that pass the test, or all of them if none does."""
    return [group for group in groups if test(group)] or groups
