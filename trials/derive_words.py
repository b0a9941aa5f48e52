"""Derive the lists that the checks of consistency take from dictionaries.

    python -m trials.derive_words /usr/share/wordnet/cntlist.rev /usr/share/dict/*-english-large

The first is WordNet's count of tagged senses, and the others are SCOWL's word lists. Debian has
them as wordnet-base, wamerican-large and wbritish-large.
"""

from __future__ import annotations

import re
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from redthread_checks.consistency.sounds import sounds, without_accents
from trials.derive_lists import write

_CLASSES = {"1": "n", "2": "v", "3": "a", "4": "a", "5": "a"}


def word_classes(counts: Path) -> Iterator[str]:
    tagged: dict[str, Counter[str]] = defaultdict(Counter)
    for word, sort, count in re.findall(r"(?m)^([a-z]+)%(\d)\S* \d+ (\d+)", counts.read_text()):
        tagged[word][_CLASSES[sort]] += int(count)
    by_class = defaultdict(list)
    for word, uses in sorted(tagged.items()):
        verbal = uses["v"] / uses.total()
        sort = "v" if verbal > 0.85 else "e" if verbal > 0.3 else "n"
        by_class["a" if uses["a"] > uses.total() / 2 else sort].append(word)
    for sort, words in sorted(by_class.items()):
        yield from (f"{sort} {line}" for line in textwrap.wrap(" ".join(words), 98))


def lookalikes(dictionaries: Iterable[Path]) -> list[str]:
    listed = {word for path in dictionaries for word in path.read_text("utf-8").split()}
    words = sorted(word for word in listed if word[3:] and word.isalpha() and word.islower())
    by_sound = defaultdict(list)
    for word, sound in zip(words, sounds(words), strict=True):
        by_sound[sound].append(word)
    groups = (group for group in by_sound.values() if group[1:])
    distinct = (group for group in groups if len(set(map(without_accents, group))) > 1)
    return textwrap.wrap(" ".join(word for group in distinct for word in group), 100)


if __name__ == "__main__":
    counts, *dictionaries = map(Path, sys.argv[1:])
    about = "Mostly an adjective or adverb, either noun or verb, a noun, or a verb, in WordNet 3.0."
    write("word_classes", about, list(word_classes(counts)), "derive_words")
    about = "Different words in SCOWL whose spellings sound alike."
    write("lookalikes", about, lookalikes(dictionaries), "derive_words")
