"""Join a short name to the long one that it stands for."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from redthread.memory.bible.groups import Group, most_named
from redthread.memory.bible.words import is_given
from redthread.resources import data

#: A name that is spoken in this share of its mentions is one that the narration does not use.
SPOKEN = 0.7
#: A name that is mentioned no more often than this says nothing by how it is used.
RARE = 2


def with_nicknames_joined(groups: list[Group]) -> list[Group]:
    bearers: dict[str, list[tuple[Group, bool]]] = defaultdict(list)
    for group in (group for group in groups if group.sort == "person"):
        for name in sorted(group.given_names):
            for short, usual in _short_forms(name):
                bearers[short].append((group, usual or is_given(name)))
    joined: set[Group] = set()
    for group in (g for g in groups if g.sort == "person" or not g.usage.signs["article"]):
        fitting = (
            long
            for short in sorted(group.given_names)
            for long, usual in bearers.get(short.lower(), ())
            if long is not group and long not in joined and _is_one(group, long, usual)
        )
        if found := most_named(fitting):
            found.take(group.forms)
            joined.add(group)
    return [group for group in groups if group not in joined]


def may_be_short_for(short: Group, long: Group) -> bool:
    usual = {form for name in long.given_names for form, known in _short_forms(name) if known}
    return not usual.isdisjoint(map(str.lower, short.given_names))


def _short_forms(name: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a usual one, as Peggy is for Margaret, or only a clipping."""
    name = name.lower()
    plain = unicodedata.normalize("NFD", name).encode("ascii", "ignore").decode()
    for short in data("given_names")["short"].get(plain, "").split():
        yield short, True
    for size in range(2, min(len(name), 6)):
        stem = name[:size]
        if size < len(name) - 1 and (size > 2 or stem[-1] in "aeiou"):
            yield stem, False
        for ending in ("ie", "y", "ey", f"{stem[-1]}ie", f"{stem[-1]}y"):
            yield stem + ending, False


def _is_one(short: Group, long: Group, likely: bool) -> bool:
    ours, theirs = short.surnames, long.surnames
    sure = {
        g.pronoun
        for g in (short, long)
        if g.usage.count > RARE or any(map(is_given, g.given_names))
    }
    if (ours and theirs and not ours & theirs) or len(sure - {""}) > 1:
        return False
    if short.sort == "place" or min(short.usage.share("speaks"), long.usage.share("speaks")) > 0.08:
        return False
    unseen = min(short.usage.share("spoken"), long.usage.share("spoken")) >= SPOKEN and likely
    if not (unseen or ours & theirs or short.usage.scenes.keys() & long.usage.scenes.keys()):
        return False
    if long.usage.count < short.usage.count and not likely:
        return False
    if min(short.usage.count, long.usage.count) <= RARE:
        return True
    spoken = max(short.usage.share("spoken"), long.usage.share("spoken")) >= SPOKEN
    return (
        spoken or bool(ours & theirs and likely and not short.usage.signs["father"])
    ) and not long.is_apart_from(short.usage)
