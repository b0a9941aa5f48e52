"""The measures of one book."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise

from attrs import frozen

from redthread.resources import data
from redthread.studies.intervals import Estimate, of_parts
from redthread_core import Span, Text, count_words

#: Books are cut into pages of this many words, so that the length of scenes moves no figure.
PAGE = 850
#: Vocabulary is counted in stretches of this many words, since it falls with length.
STRETCH = 200
Parts = list[tuple[float, float]]


class Prose:
    """A book's text, in the shapes that the measures need."""

    def __init__(self, scenes: Sequence[Text]) -> None:
        self.scenes = scenes
        self.words = [word for scene in scenes for word in scene.words]

    @cached_property
    def parts(self) -> list[Text]:
        """Half-pages of whole paragraphs: the units that an interval resamples."""
        parts: list[list[str]] = []
        room = 0
        for paragraph in (p.text for scene in self.scenes for p in scene.paragraphs):
            if room <= 0:
                parts.append([])
                room = PAGE // 2
            parts[-1].append(paragraph)
            room -= count_words(paragraph)
        return [Text("\n".join(part)) for part in parts]

    def grams(self, size: int) -> list[tuple[str, ...]]:
        return list(zip(*(self.words[start:] for start in range(size)), strict=False))

    def spread(self, until: int | None = None) -> Counter[tuple[str, ...]]:
        """On how many pages each five-word phrase occurs."""
        grams = self.grams(5)[:until]
        return Counter(
            g for at in range(0, len(grams), PAGE) for g in dict.fromkeys(grams[at : at + PAGE])
        )


@frozen
class Measure:
    name: str
    what: str
    #: A measure has either a count and a total for each part of the book, or, if it accumulates,
    #: a value for the book up to a given word.
    by_part: Callable[[Prose], Parts] | None = None
    so_far: Callable[[Prose, int], float] | None = None
    #: What it matched, with where or how often.
    matches: Callable[[Prose], Iterator[str]] | None = None
    english_only: bool = False

    def value(self, prose: Prose) -> float | None:
        """None where the book is too short to measure."""
        if self.so_far:
            return self.so_far(prose, len(prose.words)) if len(prose.words) >= STRETCH else None
        parts = self.by_part(prose) if self.by_part else []
        total = sum(total for _, total in parts)
        return sum(count for count, _ in parts) / total if total else None

    def estimate(self, prose: Prose) -> Estimate | None:
        if (value := self.value(prose)) is None:
            return None
        return of_parts(self.by_part(prose)) if self.by_part else Estimate(value)

    def quarters(self, prose: Prose) -> list[float]:
        """Its value as each quarter of the book ends."""
        count = len(prose.words)
        return (
            [self.so_far(prose, count * n // 4) for n in range(1, 5)]
            if self.so_far and count >= STRETCH
            else []
        )


def _repeated(size: int, prose: Prose, until: int) -> float:
    grams = prose.grams(size)[:until]
    return 1 - len(set(grams)) / len(grams)


def _repeats(size: int, prose: Prose) -> Iterator[str]:
    return (
        f"{n} times: {' '.join(gram)}"
        for gram, n in Counter(prose.grams(size)).most_common()
        if n > 1
    )


def _refrain(prose: Prose, until: int) -> float:
    return max(prose.spread(until).values())


def _refrains(prose: Prose) -> Iterator[str]:
    return (f"on {n} pages: {' '.join(gram)}" for gram, n in prose.spread().most_common() if n > 1)


def _vocabulary(prose: Prose) -> Parts:
    edges = pairwise(range(0, len(prose.words) + 1, STRETCH))
    return [(len(set(prose.words[start:end])), STRETCH) for start, end in edges]


def _per_part(
    count: Callable[[Text], float], total: Callable[[Text], float]
) -> Callable[[Prose], Parts]:
    return lambda prose: [(count(part), total(part)) for part in prose.parts]


def _found(name: str, text: Text) -> Iterator[Span]:
    rule = data("measures")[name]
    if rule["within"] == "narration":
        return text.find(rule["pattern"], text.folded_narration)
    return (s for s in text.dialogue if re.search(rule["pattern"], text.folded[s.start : s.end]))


def _listed(find: Callable[[Text], Iterator[Span]], prose: Prose) -> Iterator[str]:
    for number, scene in enumerate(prose.scenes, 1):
        for span in find(scene):
            around = scene.sentences_around(span)
            before, after = scene.raw[around.start : span.start], scene.raw[span.end : around.end]
            yield f"scene {number}: {before[-60:]}[{span.text}]{after[:60]}"


def _of_pattern(name: str) -> Measure:
    find = partial(_found, name)
    return Measure(
        name,
        data("measures")[name]["what"],
        _per_part(lambda part: sum(1 for _ in find(part)), lambda part: part.word_count / 1000),
        matches=partial(_listed, find),
        english_only=True,
    )


@cache
def panel() -> dict[str, Measure]:
    def words(part: Text) -> int:
        return part.word_count

    measures = [
        *(
            Measure(
                f"repeated_{size}grams",
                f"The share of {size}-word phrases that have come before",
                so_far=partial(_repeated, size),
                matches=partial(_repeats, size),
            )
            for size in (4, 8)
        ),
        Measure(
            "worst_refrain",
            "The most pages that share one 5-word phrase",
            so_far=_refrain,
            matches=_refrains,
        ),
        Measure("vocabulary", f"The share of distinct words in each {STRETCH}", _vocabulary),
        Measure(
            "dialogue_share",
            "The share of words that are spoken",
            _per_part(lambda part: sum(count_words(s.text) for s in part.dialogue), words),
            matches=partial(_listed, lambda text: iter(text.dialogue)),
        ),
        Measure(
            "sentence_words",
            "Words in a sentence",
            _per_part(words, lambda part: len(part.sentences)),
        ),
        Measure(
            "paragraph_words",
            "Words in a paragraph",
            _per_part(words, lambda part: len(part.paragraphs)),
        ),
        *map(_of_pattern, data("measures")),
    ]
    return {measure.name: measure for measure in measures}
