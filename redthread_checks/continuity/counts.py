"""The same things, counted differently."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import NOW, between, contradiction, earlier, stated
from redthread_checks.continuity.nearby import RARE, recent_texts, stem, ties, uses, words_around
from redthread_checks.readers.numbers import value
from redthread_checks.readers.vouching import explains, passage_at, quotable, source_at
from redthread_core import Finding, Need, Related, Scene, Source, Span, Text, check

#: Smaller numbers are too common to be counts of the same things.
FEWEST = 3
#: A slip seldom gives a number that is more than this many times the right one.
FACTOR = 2.5

QUANTITY = contradiction(
    "continuity_quantity",
    "The same things are counted differently from before.",
    "Two different sums, or a number that has changed off stage.",
)


class Count(NamedTuple):
    number: int
    #: Empty in "all seven of them".
    noun: str
    span: Span
    #: As in "the sixty riders", which takes them to be known.
    definite: bool


def counts_in(text: Text) -> list[Count]:
    found = []
    for match in lexicon.pattern("counting.counted").finditer(text.folded):
        lead = text.folded[max(0, match.start() - 24) : match.start()]
        noun, definite = match["noun"] or "", lexicon.pattern("counting.definite").search(lead)
        if noun in lexicon.words("function") | lexicon.words("fleeting_units") or (not noun and not lead.endswith("all ")):
            continue
        vague = lexicon.pattern("counting.vague_before").search(lead) or lexicon.pattern("counting.vague_after").match(text.folded, match.end())
        if not vague and (number := value(match["count"])) >= FEWEST and source_at(text, match.start()) not in (None, Source.DREAM):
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
        old = next((f for f in known if f.object.isdigit()), None)
        if old and fact.object.isdigit() and "0" not in (fact.object, old.object) and fact.object != old.object:
            reported.add(fact.start)
            yield Finding("continuity_quantity", *between(scene, fact, old, "'s " in fact.subject))
    for new in text.derive(counts_in):
        if text.sentence_at(new.span.start).start not in reported and (found := _counted_before(scene, new)):
            number, source, count = found
            there = source.sentences_around(count.span)
            message = f"{new.number} {count.noun} here, but {count.number} before (scene {number})."
            related = (Related(number, there.text, there.start),)
            yield Finding("continuity_quantity", quotable(text, new.span), message, related, certain=False)


def _counted_before(scene: Scene, new: Count) -> tuple[int, Text, Count] | None:
    text, passage = scene.text, passage_at(scene.text, new.span.start)
    recent = [(n, source, count) for n, source in recent_texts(scene) for count in source.derive(counts_in)]
    before = [one for one in recent if one[0] < scene.number or one[2].span.start < new.span.start]
    noun = new.noun or _noun_meant(text, new, [count.noun for _, _, count in before])
    known = [one for one in before if noun and one[2].noun == noun]
    if not known or any(count.number == new.number for _, _, count in (known if new.noun else before)):
        return None
    if explains(text, new.span.start, "count_changed", weak=False):
        return None
    here, measure = words_around(text, new.span), noun in lexicon.words("time_units") | lexicon.words("measures")
    for number, source, old in known:
        fewer = old.number - new.number
        side_by_side = number == scene.number and old.span.start >= passage.start - 200
        if side_by_side or max(old.number, new.number) > FACTOR * min(old.number, new.number):
            continue
        if abs(fewer) == 1 and noun == "years" or (not measure and 0 < fewer <= max(1, min(2, new.number / 5))):
            continue  # a year has turned, or one or two have been lost on the way
        only = len({count.number for _, _, count in known}) == 1
        rare = uses(scene, stem(noun)) <= RARE * (3 if new.definite else 1)
        there = words_around(source, old.span)
        shared = ties(scene, here, there)
        if noun in lexicon.words("time_units"):
            shared = shared // 2 + sum(uses(scene, word) <= 2 * RARE for word in here & there & _kindred())
        if shared or (only and rare and (new.definite or not measure)):
            return number, source, old
    return None


def _kindred() -> set[str]:
    return set(map(stem, lexicon.table("continuity")["kindred"]))


def _noun_meant(text: Text, count: Count, nouns: list[str]) -> str:
    """In "all seven of them", the last thing named that has been counted before."""
    lead = text.folded[max(0, count.span.start - 500) : count.span.start]
    return next((word for word in reversed(re.findall(r"[a-z]+", lead)) if word in nouns), "")
