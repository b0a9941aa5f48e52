"""Who is "she" or "he" in an English premise. A weak planner would guess."""

from __future__ import annotations

import re
from typing import Any

from redthread.memory.people import mentioned
from redthread.memory.wording import says, sentences
from redthread_core import Character, Story, words_in

_FORMS = {"she": {"she", "her", "herself"}, "he": {"he", "him", "his", "himself"}}


def pronoun_in_premise(person: Character, story: Story) -> Any:
    return _stated(person, story) or _left_over(person, story)


def with_subject_named(sentence: str, story: Story) -> str:
    """A sentence of the premise, with a name for a first "she" or "he" that points outside it."""
    said, found = sentences(story.premise), re.search(r"\b(?:[Ss]he|[Hh]e)\b(?!['’])", sentence)
    if not (found and sentence in said and story.voice.language.startswith("en")):
        return sentence
    fitting = [person.name for person in story.cast if person.pronoun == found[0].lower()]
    before, here = sentence[: found.start()], said.index(sentence)
    if {*mentioned(before, story)} & {*fitting}:
        return sentence
    just_named = [n for n in mentioned(" ".join(said[:here][-1:]), story) if n in fitting]
    lead = [story.cast[0].name] if story.cast[0].name in fitting else []
    # Where the lead and somebody just named would both do, the writer must judge.
    meant = {*just_named, *lead} or {*fitting}
    if len(meant) != 1:
        return sentence
    return before + story.short_name(meant.pop()) + sentence[found.end() :]


def _stated(person: Character, story: Story) -> str:
    """As with "their grandmother, Captain Ruiz"."""
    names = (person.name, *person.aliases)
    fitting = [pronoun for pronoun in _FORMS if says(pronoun, story.premise, names)]
    return fitting[0] if len(fitting) == 1 else ""


def _left_over(person: Character, story: Story) -> str:
    """One that nobody else in the person's sentence can be: "Li sees that Dame Ann likes him".

    Only the lead's, since in anybody else's sentence it may be the lead.
    """
    if mentioned(story.premise, story)[:1] != [person.name]:
        return ""
    stated, fitting = {c.name: c.pronoun or _stated(c, story) for c in story.cast}, set[str]()
    for sentence in sentences(story.premise):
        first, *others = mentioned(sentence, story) or [""]
        taken = {stated[name] for name in others}
        if first == person.name and taken and "" not in taken:
            used = (pronoun for pronoun, forms in _FORMS.items() if forms & {*words_in(sentence)})
            fitting.update(pronoun for pronoun in used if pronoun not in taken)
    return fitting.pop() if len(fitting) == 1 else ""
