"""Numbers in words here and in figures there."""

import re
from collections.abc import Iterator
from functools import cache

from redthread_checks import lexicon
from redthread_checks.consistency import conventions
from redthread_checks.consistency.choices import Choice, Queries, Use, inconsistency, settled
from redthread_checks.consistency.concordance import Concordance
from redthread_checks.consistency.grammar import NOUNS, listed, sort_of, word_after, word_before
from redthread_checks.cues import uses_of
from redthread_checks.readers.numbers import number_words, value
from redthread_core import Finding, Scene, Span, Text, check

NUMBER = inconsistency(
    "consistency_number",
    "Numbers set two ways",
    "Things are counted in words in some places and in figures in others, or times of day are set "
    "in two ways. Dates, labels, money and measures are left alone.",
    "Figures on a screen, in a list or in a text message.",
)
_FIGURES = re.compile(r"\d(?<![^ \n“\"‘]\d)\d*(?:,\d{3})*(?=[ -][a-z])")
_SMALL, _LARGE, _THOUSANDS = "Numbers up to ten", "Numbers from 11 to 99", "Thousands in figures"


@cache
def _spelt() -> frozenset[str]:
    return frozenset(word for word, number in number_words().items() if 1 < number < 100)


def _counts_things(text: Text, span: Span) -> bool:
    before = word_before(text, span.start)
    after = word_after(text, span.end) or text.raw[span.end + 1 : span.end + 20].split("-")[0]
    labelled = before.lower() in listed("labels") or (before[1:] and before[0].isupper())
    if labelled and sort_of(before.lower()) != "function":
        return False
    noun = after[2:].isalpha() and after.islower() and sort_of(after) in NOUNS
    return (
        (noun or after in ("more", "other"))
        and after not in listed("units")
        and after not in number_words()
    )


def _counted(text: Text) -> list[tuple[str, str, Span]]:
    """Each number that counts things, with its band and its form."""
    found = []
    for span in text.find(_FIGURES):
        number = value(span.text)
        if not _counts_things(text, span) or span.text[0] == "0":
            continue
        if number < 100:
            found.append((_SMALL if number <= 10 else _LARGE, "figures", span))
        elif number >= 1000 and not (span.text.isdecimal() and 1500 < number < 2100):
            found.append((_THOUSANDS, "a comma" if "," in span.text else "no comma", span))
    words = text.words
    for at in uses_of(text, _spelt()):
        if at and words[at - 1] in number_words():
            continue
        compound = words[at].endswith("ty") and words[at + 1 : at + 2] in _units()
        span = text.word_span(at, 1 + compound)
        if _counts_things(text, span):
            found.append((_SMALL if value(span.text.lower()) <= 10 else _LARGE, "words", span))
    return found


@cache
def _units() -> set[tuple[str, ...]]:
    return {(word,) for word, number in number_words().items() if number < 10}


def _forms(text: Text) -> dict[str, str]:
    return {f"{band}: {form}": band for band, form, _ in text.derive(_counted)}


def _choices(book: Concordance, everything: bool) -> Iterator[Choice]:
    for band in book.topics(_forms, 1 if everything else 2):
        uses = (
            # A sentence does not open with figures, in any style.
            Use(number, span, form, excused=span.text[0].isupper())
            for number, text in book.scenes(_forms, band)
            for its_band, form, span in text.derive(_counted)
            if its_band == band
        )
        yield settled(book, band, uses)._replace(subject=band)
    yield from conventions.choices("number", book, everything)


_QUERIES = Queries("Numbers", _choices)


@check(
    NUMBER,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("consistency.numbers"),
    usages=_QUERIES.usages,
)
def numbers(scene: Scene) -> Iterator[Finding]:
    for query in _QUERIES(scene):
        yield Finding("consistency_number", *query)
