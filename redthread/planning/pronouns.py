"""A person's pronoun, where an English premise settles it. A weak planner goes by the name."""

from __future__ import annotations

from typing import Any

from redthread.memory.people import mentioned
from redthread.memory.wording import sentences
from redthread.planning.promises import says
from redthread_core import Character, Story, words_in

_FORMS = {"she": {"she", "her", "herself"}, "he": {"he", "him", "his", "himself"}}


def pronoun_in_premise(person: Character, story: Story) -> Any:
    return _stated(person, story) or _left_over(person, story)


def _stated(person: Character, story: Story) -> str:
    """As with "their grandmother, Captain Ruiz"."""
    names = (person.name, *person.aliases)
    fitting = [pronoun for pronoun in _FORMS if says(pronoun, story.premise, names)]
    return fitting[0] if len(fitting) == 1 else ""


def _left_over(person: Character, story: Story) -> str:
    """One that nobody else in the person's sentence can be: "Li sees that Dame Ann likes him"."""
    stated, fitting = {c.name: c.pronoun or _stated(c, story) for c in story.cast}, set[str]()
    for sentence in sentences(story.premise):
        first, *others = mentioned(sentence, story) or [""]
        taken = {stated[name] for name in others}
        if first == person.name and taken and "" not in taken:
            used = (pronoun for pronoun, forms in _FORMS.items() if forms & {*words_in(sentence)})
            fitting.update(pronoun for pronoun in used if pronoun not in taken)
    return fitting.pop() if len(fitting) == 1 else ""
