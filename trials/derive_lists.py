"""Derive the checks' word lists and human rates: `python -m trials.derive_lists CORPUS`."""

from __future__ import annotations

import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import redthread_checks
from redthread_checks import overuse
from redthread_checks.grams import content_words, grams
from redthread_core import Text
from trials.corpus import books

DATA = Path(redthread_checks.__file__).parent / "data"
Books = dict[str, list[Text]]
Keys = Callable[[Text], Iterable[str]]


def phrases(size: int) -> Keys:
    return lambda text: map(" ".join, grams(text.words, size))


def counted(shelf: Books, keys: Keys) -> dict[str, Counter[str]]:
    return {
        name: Counter(key for text in scenes for key in keys(text))
        for name, scenes in shelf.items()
    }


def length(scenes: list[Text]) -> int:
    return sum(text.word_count for text in scenes)


def spread(counts: dict[str, Counter[str]], group: Callable[[str], str] = str) -> Counter[str]:
    """In how many groups of books each key occurs."""
    return Counter(
        key for key, _ in {(key, group(name)) for name, keys in counts.items() for key in keys}
    )


def premise(name: str) -> str:
    return name.rpartition("_")[2]


def heaviest_rates(human: Books, keys: Keys, above: float) -> list[str]:
    """The most that any one novelist uses each key in 10,000 words, if another uses it at all."""
    counts = counted(human, keys)
    shared, rates = spread(counts), Counter[str]()
    for name, found in counts.items():
        words = length(human[name])
        for key, count in found.items():
            if count > 1 and shared[key] > 1 and key:
                blind = overuse.pronoun_blind(key)
                rates[blind] = max(rates[blind], round(100_000 * count / words))
    return [f"{key} {tenths / 10}" for key, tenths in sorted(rates.items()) if tenths / 10 > above]


def stock_phrases(human: Books, machine: Books, common: set[str]) -> list[str]:
    """Used under five premises or more, and at thirty times the novelists' rate."""
    by_machine, by_human = (
        counted(machine, phrases(3)),
        sum(counted(human, phrases(3)).values(), Counter[str]()),
    )
    capped = Counter[str]()
    for found in by_machine.values():
        capped.update({key: min(count, 4) for key, count in found.items()})  # a loop counts little
    scale = sum(map(length, human.values())) / sum(map(length, machine.values()))
    return sorted(
        key
        for key, premises in spread(by_machine, premise).items()
        if premises >= 5
        and capped[key] * scale >= 30 * (by_human[key] + 0.5)
        and len(content_words(key.split())) >= 1 + any("'" in word for word in key.split())
        and common.issuperset(key.split())
        # The novels are a century old, so modern talk is rare in them without being a tell.
        and {"i", "we", "you", "need"}.isdisjoint(key.split())
    )


def stock_names(human: Books, machine: Books) -> list[str]:
    """Capitalised mid-sentence under three premises or more, and in no other use anywhere."""

    def names(text: Text) -> list[str]:
        return [name.lower() for name in re.findall(r"(?<=[a-z,.] )[A-Z][a-z]{2,}\b", text.raw)]

    ordinary = {word for scenes in human.values() for text in scenes for word in text.vocabulary}
    ordinary |= {
        w
        for scenes in machine.values()
        for text in scenes
        for w in re.findall(r"\b[a-z]+", text.raw)
    }
    found = spread(counted(machine, names), premise)
    return sorted(
        name for name, premises in found.items() if premises >= 3 and name not in ordinary
    )


def write(name: str, about: str, lines: list[str], maker: str = "derive_lists") -> None:
    header = f"# {about}\n# Made by trials/{maker}.py.\n"
    (DATA / f"{name}.txt").write_text(header + "\n".join(lines) + "\n", "utf-8")
    print(f"{name}: {len(lines)} lines")


def main(corpus: Path) -> None:
    human, machine = books(corpus, "human"), books(corpus, "machine")
    in_novels = spread(counted(human, lambda text: text.vocabulary))
    in_stories = spread(counted(machine, lambda text: text.vocabulary), premise)
    common = {word for word, n in in_novels.items() if n >= 0.7 * len(human)}
    common |= {word for word, n in in_stories.items() if n >= 6}
    write(
        "common_words",
        "Words that belong to no one story.",
        textwrap.wrap(" ".join(sorted(common)), 100, break_on_hyphens=False),
    )
    write(
        "stock_phrases",
        "Phrases that models use and novelists hardly do.",
        stock_phrases(human, machine, common),
    )
    write("stock_names", "Names that models use whatever the premise.", stock_names(human, machine))
    about = "The heaviest use by any one novelist, in 10,000 words."
    rates = heaviest_rates(human, phrases(3), overuse.PHRASE.rate) + heaviest_rates(
        human, phrases(5), overuse.REFRAIN.rate
    )
    write("phrase_rates", about, rates)
    write("gesture_rates", about, heaviest_rates(human, overuse.gesture_keys, overuse.GESTURE.rate))
    write("opener_rates", about, heaviest_rates(human, overuse.openers, overuse.OPENER.rate))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
