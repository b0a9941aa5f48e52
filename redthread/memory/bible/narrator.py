"""Find who says "I": somebody whom others call by name, and whom the narration does not."""

from __future__ import annotations

import re
from collections.abc import Sequence

from redthread.memory.bible.groups import Group
from redthread_core import Text

_I = re.compile(r"I\b(?<!\wI)")
#: Narration is in the first person if "I" comes at least once in this many characters.
CHARACTERS_AN_I = 1500
#: The narrator's name is spoken in at least this share of its mentions.
SPOKEN = 0.6
#: An "I" of the narration this near a name that is called out may be the one who is called.
NEAR = 200


def is_first_person(texts: Sequence[Text]) -> bool:
    told = sum(len(_I.findall(text.narration)) * CHARACTERS_AN_I > len(text.raw) for text in texts)
    return told * 2 > len(texts)


def with_narrator(groups: list[Group], texts: Sequence[Text]) -> list[Group]:
    """A given name and a surname that are both the narrator's are joined."""
    calls = {group: _calls(group, texts) for group in groups if _is_only_spoken(group)}
    ranked = sorted(filter(calls.get, calls), key=lambda group: -calls[group])
    narrator = next((group for group in ranked if group.usage.share("addressed") >= 0.25), None)
    if narrator is None:
        return groups
    narrator.narrates = True
    other = next((group for group in ranked[:3] if _completes(narrator, group)), None)
    if other:
        narrator.take(other.forms)
    return [group for group in groups if group is not other]


def _is_only_spoken(group: Group) -> bool:
    usage, named = group.usage, any(form.names for form in group.forms)
    unseen = usage.share("spoken") >= SPOKEN and usage.share("speaks") < 0.05
    return group.sort == "person" and named and unseen and usage.signs["addressed"] > 0


def _calls(group: Group, texts: Sequence[Text]) -> int:
    return sum(
        bool(_I.search(texts[scene - 1].narration, max(0, start - NEAR), start + 2 * NEAR))
        for scene, start in group.usage.sentences
    )


def _completes(narrator: Group, other: Group) -> bool:
    """Whether one is only a given name, and the other only a surname."""
    parts = {(bool(g.given_names), bool(g.surnames)) for g in (narrator, other)}
    agree = len({narrator.pronoun, other.pronoun} - {""}) < 2
    return (
        parts == {(True, False), (False, True)}
        and agree
        and (other.usage.count > 1 or bool(other.titles))
    )
