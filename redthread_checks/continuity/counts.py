"""The same things, counted differently."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import NOW, between, contradiction, earlier, stated
from redthread_checks.continuity.nearby import (
    first_recent,
    is_rare,
    recent_texts,
    stem,
    ties,
    words_around,
)
from redthread_checks.cues import figures, matches
from redthread_checks.readers.numbers import value
from redthread_checks.readers.vouching import explains, passage_at, quotable, source_at
from redthread_core import Finding, Need, Related, Scene, Source, Span, Text, check

#: Smaller numbers are too common to be counts of the same things.
FEWEST = 3
#: A slip seldom gives a number that is more than this many times the right one.
FACTOR = 2
#: A count is looked for in this many far scenes that have its noun.
FAR_SCENES = 10
#: A book with no breaks is one scene, so only a scene's latest counts are compared.
MOST = 100

QUANTITY = contradiction(
    "continuity_quantity",
    "The same things are counted differently from before.",
    "Two different sums, or a number that has changed off stage.",
    name="Count changes",
)


class Count(NamedTuple):
    number: int
    #: Empty in "all seven of them".
    noun: str
    span: Span
    #: As in "the sixty riders", which takes them to be known.
    definite: bool


class Counted(NamedTuple):
    scene: int
    text: Text
    said: Count


def _numbers_in(text: Text) -> list[re.Match[str]]:
    return list(matches(text, "counting.counted", lexicon.words("numbers") | text.derive(figures)))


def counts_in(text: Text) -> list[Count]:
    found = []
    for match in text.derive(_numbers_in):
        lead = text.folded[max(0, match.start() - 24) : match.start()]
        noun, definite = match["noun"] or "", lexicon.pattern("counting.definite").search(lead)
        idle = noun in lexicon.words("function") or noun in lexicon.words("fleeting_units")
        if idle or (not noun and not lead.endswith("all ")):
            continue
        vague = lexicon.pattern("counting.vague_before").search(lead) or lexicon.pattern(
            "counting.vague_after"
        ).match(text.folded, match.end())
        if (
            not vague
            and (number := value(match["count"])) >= FEWEST
            and source_at(text, match.start()) not in (None, Source.DREAM)
        ):
            found.append(Count(number, noun, text.span(*match.span()), bool(definite)))
    return found


@check(
    QUANTITY,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.quantities"),
)
def quantities(scene: Scene) -> Iterator[Finding]:
    text, reported = scene.text, set()
    for fact in stated(scene, NOW, lambda predicate: predicate.startswith("number of ")):
        known = earlier(scene, fact.subject, fact.predicate, fact.start, NOW)
        old = next((one for one in known if _are_of_a_size(fact.object, one.object)), None)
        if old and "0" != fact.object != old.object:
            reported.add(fact.start)
            yield Finding("continuity_quantity", *between(scene, fact, old, "'s " in fact.subject))
    for new in text.derive(counts_in):
        if text.sentence_at(new.span.start).start not in reported and (
            found := _counted_before(scene, new)
        ):
            number, source, count = found
            there = source.sentences_around(count.span)
            message = f"{new.number} {count.noun} here, but {count.number} before (scene {number})."
            related = (Related(number, there.text, there.start),)
            yield Finding(
                "continuity_quantity", quotable(text, new.span), message, related, certain=False
            )


def _are_of_a_size(one: str, other: str) -> bool:
    """Two children and thirty children are not the same children."""
    if not (one.isdecimal() and other.isdecimal()):
        return False
    fewer, more = sorted((int(one), int(other)))
    return more <= 5 * fewer


def _nouns_counted(text: Text) -> tuple[str, ...]:
    return tuple({count.noun for count in text.derive(counts_in)})


def _counts_leading_to(scene: Scene, new: Count) -> list[Counted]:
    found: list[Counted] = []
    for number, text in recent_texts(scene):
        counts = text.derive(counts_in)
        end = len(counts)
        if number == scene.number:
            end = bisect_left(counts, new.span.start, key=lambda count: count.span.start)
        found += (Counted(number, text, count) for count in counts[max(0, end - MOST) : end])
    return found


def _counted_before(scene: Scene, new: Count) -> Counted | None:
    first, before = first_recent(scene), _counts_leading_to(scene, new)
    noun = new.noun or _noun_meant(scene.text, new, [one.said.noun for one in before])
    known = [one for one in before if noun and one.said.noun == noun]
    numbers = {one.said.number for one in known}
    if any(one.said.number == new.number for one in (known if new.noun else before)):
        return None
    far = [n for n in scene.past.memory(_nouns_counted).scenes(new.noun) if n < first]
    texts = ((n, scene.past.texts[n - 1]) for n in far[-FAR_SCENES:] if new.noun)
    known += (
        Counted(n, t, count)
        for n, t in texts
        for count in t.derive(counts_in)
        if count.noun == noun
    )
    if not known or explains(scene.text, new.span.start, "count_changed", weak=False):
        return None
    measure = noun in lexicon.words("time_units") | lexicon.words("measures")
    # Things that the book seldom names, and has counted only one way, are the same things.
    sole = len(numbers) == 1 and is_rare(scene, stem(noun), 3 if new.definite else 1)
    for old in (one for one in known if _may_be_a_slip(scene, new, one, measure)):
        shared = _ties(scene, new, old)
        if old.scene < first:
            same = shared > 2
        elif sole:
            same = shared > 1 or (_is_close(new, old.said) and (new.definite or shared > 0))
        else:
            same = _is_close(new, old.said) and shared > (measure and not new.definite)
        if same:
            return old
    return None


def _is_close(new: Count, old: Count) -> bool:
    return max(new.number, old.number) <= FACTOR * min(new.number, old.number)


def _has_number(text: Text, span: Span, number: int) -> bool:
    passage = passage_at(text, span.start)
    found = text.derive(_numbers_in)
    first = bisect_left(found, passage.start, key=re.Match.start)
    last = bisect_left(found, passage.end, key=re.Match.start)
    return any(value(match["count"]) == number for match in found[first:last])


def _may_be_a_slip(scene: Scene, new: Count, old: Counted, measure: bool) -> bool:
    was, passage = old.said.number, passage_at(scene.text, new.span.start)
    beside = old.scene == scene.number and old.said.span.start >= passage.start - 200
    if (
        beside
        or _has_number(scene.text, new.span, was)
        or _has_number(old.text, old.said.span, new.number)
    ):
        return False  # side by side, they are meant
    lost = not measure and 0 < was - new.number <= max(1, min(2, new.number / 5))
    turned = abs(was - new.number) == 1 and new.noun == "years"
    return was != new.number and not (lost or turned)


def _ties(scene: Scene, new: Count, old: Counted) -> int:
    """A length of time is so common that it needs more to tie it to another."""
    here, there = words_around(scene.text, new.span), words_around(old.text, old.said.span)
    shared = ties(scene, here, there)
    if new.noun not in lexicon.words("time_units"):
        return shared
    return max(0, shared - 1) + sum(is_rare(scene, word, 2) for word in here & there & _kindred())


@cache
def _kindred() -> frozenset[str]:
    return frozenset(map(stem, lexicon.table("continuity")["kindred"]))


def _noun_meant(text: Text, count: Count, nouns: list[str]) -> str:
    """In "all seven of them", the last thing named that has been counted before."""
    lead = text.folded[max(0, count.span.start - 500) : count.span.start]
    return next((word for word in reversed(re.findall(r"[a-z]+", lead)) if word in nouns), "")
