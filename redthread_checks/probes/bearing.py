"""The earlier passages that a scene might contradict. Code chooses them, however long the book."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import span_of
from redthread_checks.continuity.nearby import stem, stems_in
from redthread_checks.grams import content_words
from redthread_checks.readers.discourse import discourse
from redthread_core import TIMELINE, Fact, FactKind, Scene, Span, Text, count_words

#: A longer paragraph is shown only round the sentence that matters.
LONGEST = 600
#: A word that more earlier scenes have than this leads to none of them.
COMMON = 4
#: How many statements of one thing are weighed.
LOOK_BACK = 12


class Passage(NamedTuple):
    scene: int
    span: Span


def bearing_on(scene: Scene, words: int) -> list[Passage]:
    """In story order, and of at most this many words. Each way of finding them has its turn."""
    here = set(scene.text.derive(_stems))
    finders = (_facts(scene, here), _facts_of_time(scene), _like_words(scene, here), _latest(scene))
    chosen: dict[int, list[Span]] = {}
    for number, span in filter(None, chain.from_iterable(zip_longest(*finders))):
        shown = chosen.setdefault(number, [])
        if not any(map(span.overlaps, shown)):
            if (words := words - count_words(span.text)) < 0:
                break
            shown.append(span)
    return [
        Passage(n, span)
        for n in sorted(chosen)
        for span in sorted(chosen[n], key=lambda s: s.start)
    ]


def _passage_round(text: Text, span: Span) -> Span:
    paragraph = text.paragraph_at(span.start)
    if len(paragraph.text) <= LONGEST:
        return paragraph
    start, end = (
        max(paragraph.start, span.start - LONGEST // 4),
        min(paragraph.end, span.end + LONGEST // 4),
    )
    return text.sentences_around(text.span(start, end))


def _stems(text: Text) -> tuple[str, ...]:
    return tuple({stem(word) for word in content_words(text.vocabulary)})


def _of_fact(scene: Scene, fact: Fact) -> Passage:
    text = scene.past.texts[fact.scene - 1]
    return Passage(fact.scene, _passage_round(text, span_of(text, fact)))


def _facts(scene: Scene, here: set[str]) -> Iterator[Passage]:
    """What is known of the people and things that the scene names, by how much it touches on."""
    ledger, talk = scene.past.ledger, discourse(scene)
    people = {*talk.people, talk.narrator}
    named = (
        s
        for s in ledger.subjects()
        if s in people or (s != TIMELINE and stems_in(s.rpartition("'s ")[2]) & here)
    )
    facts = [
        fact
        for subject in named
        for predicate in ledger.predicates(subject)
        for fact in islice(ledger.history(subject, predicate), LOOK_BACK)
        if fact.quote and fact.scene > 0
    ]

    def weight(fact: Fact) -> tuple[float, int]:
        touched = len(here & stems_in(f"{fact.predicate} {fact.object}"))
        lasting = fact.kind is FactKind.DETAIL or fact.predicate in ("status", "age")
        recent = scene.number - fact.scene <= 2
        return touched + 1.5 * lasting + recent + (fact.subject in people), fact.scene

    return (_of_fact(scene, fact) for fact in sorted(facts, key=weight, reverse=True))


def _facts_of_time(scene: Scene) -> Iterator[Passage]:
    ledger = scene.past.ledger
    dates = list(ledger.history(TIMELINE, "date"))
    years = [fact for fact in dates if fact.object[-4:].isdigit()]
    latest = (
        islice(ledger.history(TIMELINE, sort), LOOK_BACK // 2)
        for sort in ("date", "time of day", "span")
    )
    facts = chain(years[-1:], years[:2], filter(None, chain.from_iterable(zip_longest(*latest))))
    return (_of_fact(scene, fact) for fact in facts)


@cache
def _common_stems() -> frozenset[str]:
    return frozenset(map(stem, lexicon.common_words()))


def _like_words(scene: Scene, here: set[str]) -> Iterator[Passage]:
    """The sentences that have most of this scene's rarer words."""
    memory, common = scene.past.memory(_stems), _common_stems()
    rare = {word: found for word in here if 0 < len(found := memory.scenes(word)) <= COMMON}
    weights: Counter[tuple[int, Span]] = Counter()
    for number in sorted({number for found in rare.values() for number in found}):
        for sentence in scene.past.texts[number - 1].sentences:
            for word in stems_in(sentence.text) & rare.keys():
                weights[number, sentence] += (1 if word in common else 3) * (
                    COMMON + 1 - len(rare[word])
                )
    for (number, sentence), _ in weights.most_common():
        yield Passage(number, _passage_round(scene.past.texts[number - 1], sentence))


def _latest(scene: Scene) -> Iterator[Passage]:
    for number in range(scene.number - 1, 0, -1):
        text = scene.past.texts[number - 1]
        for sentence in reversed(text.sentences):
            yield Passage(number, _passage_round(text, sentence))
