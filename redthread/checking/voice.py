"""Work out the person and tense that a manuscript is told in."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from redthread.resources import data
from redthread_core import Text, Voice

SAMPLE_CHARACTERS = 3000
#: A scene is in the first person if this share of its narrator's pronouns are.
FIRST_PERSON_SHARE = 0.2
#: A book keeps to a voice if this share of its scenes do.
AGREEMENT = 0.7


def infer_voice(texts: Sequence[Text]) -> Voice | None:
    markers = {name: words.split() for name, words in data("languages")["voice"].items()}
    votes: Counter[str] = Counter()
    for text in texts:
        words = Counter(re.findall(r"[a-z]+", text.folded_narration[:SAMPLE_CHARACTERS]))
        first, third, past, present = (sum(words[w] for w in markers[name]) for name in markers)
        if first + third >= 5:
            votes["first" if first >= FIRST_PERSON_SHARE * (first + third) else "third"] += 1
            votes["past" if past >= present else "present"] += 1
    voting = votes["first"] + votes["third"]
    agreed = {choice for choice, count in votes.items() if count >= AGREEMENT * voting}
    if len(agreed) < 2:
        return None
    return Voice(
        "first" if "first" in agreed else "third", "past" if "past" in agreed else "present"
    )
