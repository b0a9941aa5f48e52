"""Whether a name is a person's, a place's or a thing's, and a person's pronoun."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from redthread.memory.bible.sightings import Form, Usage
from redthread.memory.bible.words import (
    bare,
    is_given,
    listed,
    pronoun_of_given,
    pronoun_of_title,
)

Sort = Literal["person", "place", "thing"]
Pronoun = Literal["she", "he", "they", ""]
HEADINGS: dict[Sort, str] = {"person": "People", "place": "Places", "thing": "Things"}

#: A given name counts for as much as this many pronouns, and a third of those that were seen.
GIVEN_NAME = 6
#: A pronoun is settled if this share of the evidence agrees.
AGREEMENT = 0.6


def sort_of(form: Form, usage: Usage) -> Sort | None:
    """None if it is no name at all, as with "French"."""
    signs, share = usage.signs, usage.share
    talks = share("speaks") >= 0.04
    if not form.names:
        kin = bare(form.title) in listed("her_kin", "his_kin")
        return "person" if (kin and share("article") < 0.5 and _acts(usage)) or talks else None
    first, last = bare(form.names[0]), bare(form.names[-1])
    if last in listed("peoples") or (not form.title and last[:-1] in listed("peoples")):
        return "person" if talks and not share("article") else None
    placed = share("located") + share("directed") / 2
    headed = len(form.names) > 1
    if headed and not (talks and is_given(first)):
        # Corin Vale and Ann Hill are people, if they act like it.
        lives = last in listed("surnames_too") and (
            is_given(first) or (_acts(usage) and not signs["article"])
        )
        if last in listed("place_ends") and not (form.title or (lives and placed < 0.3)):
            return "place"
        if last in listed("thing_ends") and not is_given(first):
            return "thing"
    if form.title and not (usage.ordinary and share("article") > 0.5 and not talks):
        return "person"
    if share("article") > 0.5:
        if talks and signs["speaks"] > 1 and not last.endswith("s"):
            return "person"
        return "place" if share("located") >= 0.3 else "thing"
    if (
        share("speaks") < 0.1
        and " ".join(form.names).lower() in listed("geography")
        and share("addressed") < 0.3
    ):
        return "place"
    abstract = last.endswith(("ism", "ity")) or last in listed("thing_ends")
    if abstract and not (talks or is_given(first)):
        return "thing"
    if talks and placed < 0.5:
        return "person"
    if is_given(first):
        return "place" if signs["located"] > 1 and share("located") > 0.5 else "person"
    if (headed and first in listed("place_starts")) or (placed >= 0.3 and signs["located"]):
        return "place"
    human = share("person") + share("addressed") + (share("possessive") + share("acts")) / 2
    if usage.ordinary:
        human = human / 2 * (usage.count > 2 or headed)
    elif len(form.names) == 2 and not last.endswith("s") and first not in listed("peoples"):
        human += 0.2 - placed / 2
    if human >= 0.2 and share("article") < 0.2 and signs["located"] < 1 + usage.count / 6:
        return "person"
    return "place" if placed >= 0.3 else "thing"


def _acts(usage: Usage) -> bool:
    return any(usage.signs[sign] for sign in ("speaks", "person", "acts", "possessive"))


def pronoun_of(forms: Collection[Form], usage: Usage) -> Pronoun:
    votes = {pronoun: usage.signs[pronoun] for pronoun in ("she", "he")}
    if usage.signs["they"] > 1 and usage.signs["they"] * 4 > sum(votes.values()):
        return "they"
    given = set()
    for form in forms:
        if pronoun := pronoun_of_title(form.title):
            return "she" if pronoun == "she" else "he"
        if form.names and (len(form.names) > 1 or not form.title):
            given.add(pronoun_of_given(form.names[0]))
    for pronoun in given - {""}:
        votes[pronoun] += GIVEN_NAME + sum(votes.values()) // 3
    she, he = votes["she"], votes["he"]
    if max(she, he) < max(1, AGREEMENT * (she + he)):
        return "he" if he >= she and any(bare(f.title) in listed("ranks") for f in forms) else ""
    return "she" if she > he else "he"
