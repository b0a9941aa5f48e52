"""Numbers as prose spells them."""

import re
from functools import cache, lru_cache

from redthread_checks import lexicon


@cache
def number_words() -> dict[str, int]:
    values: dict[str, int] = lexicon.table("numbers")["numbers"]
    return values


@lru_cache(maxsize=4096)
def value(spelt: str) -> int:
    """ "eight hundred and six", "twenty-fifth", "two dozen" or "1,200"."""
    total = group = 0
    for word in re.findall(r"[a-z]+|\d[\d,]*", spelt):
        number = int(word.replace(",", "")[:12]) if word[0].isdigit() else _spelt().get(word, 0)
        if word in ("thousand", "million"):
            total, group = total + max(1, group) * number, 0
        elif word in ("hundred", "dozen", "score"):
            group = max(1, group) * number
        else:
            group += number
    return total + group


@cache
def _spelt() -> dict[str, int]:
    ordinals: dict[str, int] = lexicon.table("numbers")["ordinals"]
    return number_words() | ordinals
