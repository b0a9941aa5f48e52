"""Keys that two spellings of one sound share."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from redthread_checks import lexicon

_ACCENTS = re.compile("[\u0300-\u036f]")


def sounds(words: Sequence[str], rules: str = "word") -> list[str]:
    """The key of each folded word. All are done in one string, which is many times quicker."""
    joined = without_accents("\n".join(words))
    for pattern, replacement in _rules(rules):
        joined = pattern.sub(replacement, joined)
    return joined.split("\n") if words else []


def without_accents(word: str) -> str:
    return word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word))


@cache
def _rules(name: str) -> list[tuple[re.Pattern[str], str]]:
    rules = lexicon.table("consistency")["sounds"][name]
    return [(re.compile(pattern, re.M), replacement) for pattern, replacement in rules]
