"""Work out a manuscript's cast, with aliases and pronouns, from its text."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Literal, NamedTuple

from redthread.resources import data
from redthread_core import Character, Text

_WORD = r"[A-ZÀ-ÖØ-ÞĀ-Ž](?:['’][A-Z])?[a-zß-öø-ÿĀ-ž]+(?:-?[A-Z][a-z]+)?"
_CAPITALISED = re.compile(rf"{_WORD}(?:(?: |(?<=\b[MD][rs])\. |(?<=\bMrs)\. ){_WORD}){{0,4}}")
_PRONOUN = re.compile(r"[^A-Z“”\"\n]{0,90}?(?:\. )?\b(?:([Ss]he|[Hh]er)|[Hh](?:e|is|im))\b")
#: A pronoun is settled by this many sightings, of which this share agree.
SIGHTINGS, AGREEMENT = 3, 0.7
#: The largest cast that is inferred for a story file.
PEOPLE = 30


class _Form(NamedTuple):
    """One way of naming somebody. The title is kept only before a lone name."""

    title: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join(filter(None, (self.title, *self.names)))


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(data("names")[name].split())


def infer_cast(texts: Sequence[Text]) -> tuple[Character, ...]:
    """Everyone and everything with a proper name, the most mentioned first."""
    mentions, pronouns = Counter[_Form](), defaultdict[_Form, Counter[str]](Counter)
    for form, pronoun in _sightings(texts):
        mentions[form] += 1
        pronouns[form][pronoun] += 1
    groups: dict[_Form, list[_Form]] = defaultdict(list)
    bearers: dict[str, list[_Form]] = defaultdict(list)
    for form in (form for form, _ in mentions.most_common() if len(form.names) > 1):
        for name in {form.names[0], form.names[-1]}:
            bearers[name].append(form)
    for form, _ in mentions.most_common():
        groups[_principal(form, bearers, mentions, pronouns)].append(form)
    ranked = sorted(groups.items(), key=lambda group: -sum(mentions[form] for form in group[1]))
    return tuple(
        Character(
            str(principal),
            pronoun=_pronoun(sum((pronouns[form] for form in forms), Counter[str]()), forms),
            aliases=tuple(str(form) for form in forms if form != principal),
        )
        for principal, forms in ranked
    )


def infer_people(texts: Sequence[Text]) -> tuple[Character, ...]:
    """Those of the names that seem to be people's: a place is mostly found after "in" or "to"."""
    raw = "\n".join(text.raw for text in texts)

    def is_person(character: Character) -> bool:
        names = "|".join(map(re.escape, (character.name, *character.aliases)))
        # With \b in front, the search could not skip to each first letter.
        starts = (found.start() for found in re.finditer(rf"(?:{names})\b", raw))
        before = [raw[max(0, at - 12) : at] for at in starts if not raw[at - 1 : at].isalnum()]
        placed = sum(
            "".join(words.lower().split()[-1:]) in _listed("before_places") for words in before
        )
        return placed <= len(before) * (0.6 if character.pronoun else 0.4)

    return tuple(islice(filter(is_person, infer_cast(texts)), PEOPLE))


def _principal(
    form: _Form,
    bearers: dict[str, list[_Form]],
    mentions: Counter[_Form],
    pronouns: dict[_Form, Counter[str]],
) -> _Form:
    """The fullest name that this form can only mean."""
    if len(form.names) > 1:
        return form
    candidates = bearers.get(form.names[0], [])
    if form.title and (gender := _pronoun(Counter(), [form])):
        # Mrs. Pell is not Pell, unless the only Pell is a woman.
        def fits(full: _Form) -> bool:
            seen = pronouns[full] + pronouns.get(_Form("", full.names[:1]), Counter())
            return _pronoun(seen, [], 1) == gender

        candidates = [full for full in candidates if fits(full)]
    if len(candidates) == 1 or (
        candidates and mentions[candidates[0]] > 3 * mentions[candidates[1]] and not form.title
    ):
        return candidates[0]
    bare = _Form("", form.names)
    return (
        bare
        if bare in mentions and form.title.lower().strip(".") not in _listed("her_titles")
        else form
    )


def _pronoun(
    seen: Counter[str], forms: Sequence[_Form], fewest: int = SIGHTINGS
) -> Literal["she", "he", ""]:
    titles = {form.title.lower().strip(".") for form in forms}
    she, he = seen["she"], seen["he"]
    if titles & _listed("her_titles") or (she >= fewest and she >= AGREEMENT * (she + he)):
        return "she"
    return (
        "he"
        if titles & _listed("his_titles") or (he >= fewest and he >= AGREEMENT * (she + he))
        else ""
    )


def _sightings(texts: Sequence[Text]) -> Iterator[tuple[_Form, str]]:
    raw = "\n".join(text.raw for text in texts)
    runs: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for found in _CAPITALISED.finditer(raw):
        start = found.start()
        inside = raw[start - 1] == " " and (raw[start - 2].isalnum() or raw[start - 2] in ",;")
        if not raw[start - 1 : start].isalpha():
            runs[found[0], inside].append(found.end())
    ordinary = {word.strip(".,;:!?\"'“”’—)") for word in set(raw.split()) if word[0].islower()}
    vouched = {word for run, inside in runs for word in run.split()[not inside :]}
    firsts = {run.split()[0] for run, _ in runs if " " in run}
    vouched |= {first for first in firsts if first.lower() not in ordinary}
    for (run, inside), ends in runs.items():
        words = run.split()
        # A sentence's first word is a name only on other evidence.
        first = words[0]
        common = first.lower() in ordinary and (first not in vouched or len(words) == 1)
        lone = len(words) == 1 and first not in vouched and len(ends) < 2
        if not inside and (common or lone) and not _is_title(first):
            words = words[1:]
        if form := _form([word for word in words if word.lower() not in _listed("not_names")]):
            for end in ends:
                follows = _PRONOUN.match(raw, end)
                yield form, ("she" if follows[1] else "he") if follows else ""


def _is_title(word: str) -> bool:
    bare = word.lower().strip(".")
    return (
        bare in _listed("titles") or bare in _listed("her_titles") or bare in _listed("his_titles")
    )


def _form(words: list[str]) -> _Form | None:
    names = tuple(word for word in words if not _is_title(word))
    if not names:
        return None
    return _Form(
        words[-2] if len(names) == 1 and len(words) > 1 and _is_title(words[-2]) else "", names
    )
