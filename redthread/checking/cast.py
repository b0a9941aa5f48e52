"""Work out a manuscript's cast from its text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from redthread_core import Character, Text


def infer_cast(texts: Sequence[Text]) -> tuple[Character, ...]:
    """The words that are capitalised in the middle of a sentence, and never in lower case."""
    raw = "\n".join(text.raw for text in texts)
    lower = set(re.findall(r"\b[a-z]+\b", raw))
    names = Counter(re.findall(r"(?<=[a-z,] )[A-Z][a-z]+\b", raw))
    return tuple(Character(name) for name, _ in names.most_common() if name.lower() not in lower)
