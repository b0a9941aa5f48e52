"""One name, spelt in two ways that sound alike."""

import re
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.consistency.choices import (
    Choice,
    Queries,
    Use,
    inconsistency,
    settled,
    side_by_side,
)
from redthread_checks.consistency.concordance import Concordance
from redthread_checks.consistency.grammar import (
    is_mid_sentence,
    is_ordinary,
    listed,
    places,
    word_after,
    word_before,
)
from redthread_checks.consistency.sounds import sounds, without_accents
from redthread_checks.continuity import names as drifting
from redthread_core import Finding, Scene, Text, check

#: A name that the book uses this often needs no surname beside it to be known by.
WELL_KNOWN = 3

NAME = inconsistency(
    "consistency_name",
    "Name spelt two ways",
    "A name has two spellings that sound alike, as Katherine and Catherine do.",
    "Two people with like names. List both in the bible, and they are left alone.",
)

_OWNED = re.compile(r"St\.? [A-Z][a-z]+['’]?s\b|[A-Z][a-z]+['’]?s [A-Z][a-z]+")


def _by_sound(text: Text) -> dict[str, str]:
    words = list({name.word.lower() for name in text.derive(drifting.names_in)})
    return dict(zip(words, sounds(words, "name"), strict=True))


def _is_word(lower: str) -> bool:
    return is_ordinary(lower) and lower not in lexicon.words("given_names")


def _companions(book: Concordance, use: Use) -> tuple[str, str]:
    """The capitalised words before and after it, such as a given name and a surname."""
    text = book.texts[use.scene - 1]
    before, after = word_before(text, use.span.start), word_after(text, use.span.end)
    lower = before.lower().rstrip(".")
    inside = is_mid_sentence(text, use.span.start - len(before) - 1)
    leads = before.istitle() and (
        inside
        or lower in lexicon.words("titles")
        or lower in book.scene.names
        or not _is_word(lower)
    )
    after = after.removesuffix("'s").removesuffix("’s")
    return before.rstrip(".") * leads, after * (after[1:2].islower() and after[0].isupper())


def _keep_other_company(book: Concordance, choice: Choice) -> bool:
    sides = [[_companions(book, use) for use in uses] for uses in (choice.usual, choice.strays)]
    titles = lexicon.words("titles")
    for place in (0, 1):
        ours, theirs = ({pair[place] for pair in side} - {""} for side in sides)
        if ours & theirs:
            return False
        if all({name.lower() for name in names} - titles for names in (ours, theirs)):
            return True
    words = [uses[0].form.lower() for uses in (choice.usual, choice.strays)]
    # The Old Bailey is no slip for Baily, nor Parke for the Park.
    tied = any(all(map(any, side)) for side in sides) and len(choice.usual) < WELL_KNOWN
    return tied or (any(map(_is_word, words)) and len(set(sounds(words))) > 1)


def _are_two(book: Concordance, choice: Choice) -> bool:
    if _keep_other_company(book, choice) or side_by_side(book, choice):
        return True
    usual, together = choice.usual[0].form, set()
    for use in choice.strays:
        text = book.texts[use.scene - 1]
        paragraph = text.paragraph_at(use.span.start)
        if any(paragraph.contains(span) for span in places(text, usual.lower())):
            together.add((use.scene, paragraph.start))
    spoken = all(book.texts[use.scene - 1].is_spoken(use.span.start) for use in choice.strays)
    # A speaker who keeps getting a name wrong is meant to.
    return len(together) > 1 or (spoken and len(choice.strays) > 2)


def _is_surname_adrift(book: Concordance, choice: Choice) -> bool:
    """A rare surname after the same given name is `continuity_name`'s to report."""
    usual, strays = (
        {_companions(book, use)[0] for use in uses} for uses in (choice.usual, choice.strays)
    )
    given = {name for name in usual if name and name.lower() not in lexicon.words("titles")}
    return len(choice.strays) <= drifting.STRAY and strays <= given


def _accented(stray: Use, form: str) -> str | None:
    return form if without_accents(form) == without_accents(stray.form) else None


def _sound_alikes(book: Concordance) -> Iterator[Choice]:
    scene = book.scene
    for sound, words in book.topics(_by_sound).items():
        names = [word for word in words if word[2:] and word not in lexicon.words("function")]
        cast = scene.planned is not None and scene.names.issuperset(names)
        if not names[1:] or cast or listed("unlike_names").issuperset(names):
            continue
        uses = [
            Use(number, span, span.text)
            for number, text, word in book.having(_by_sound, sound, names)
            for span in places(text, word)
            if span.text[0].isupper() and not span.text.isupper()
            if not _is_word(word) or is_mid_sentence(text, span.start)
        ]
        inside = any(is_mid_sentence(book.texts[use.scene - 1], use.span.start) for use in uses)
        inside = inside or not scene.names.isdisjoint(names)
        choice = settled(book, sound, uses)
        strays = [use for use in choice.strays if use.form.lower() != choice.usual[0].form.lower()]
        choice = choice._replace(strays=strays, mend=_accented)
        if strays and inside and not (_are_two(book, choice) or _is_surname_adrift(book, choice)):
            yield choice._replace(topic=strays[0].form)


def _possessives(text: Text) -> dict[str, str]:
    names = (span.text.lower().replace("’", "'") for span in text.find(_OWNED))
    return {name: name.replace("'", "") for name in names}


def _apostrophes(book: Concordance) -> Iterator[Choice]:
    """As with King's Cross and Kings Cross."""
    for topic, forms in book.topics(_possessives).items():
        uses = (
            Use(number, span, span.text.replace("’", "'"))
            for number, text, form in book.having(_possessives, topic, forms)
            for span in places(text, form)
            if _OWNED.fullmatch(span.text)
        )
        yield settled(book, topic, uses)


_QUERIES = Queries("Names", lambda book, _: (*_sound_alikes(book), *_apostrophes(book)))


@check(NAME, languages=lexicon.ENGLISH, cases=lexicon.cases("consistency.proper_names"))
def proper_names(scene: Scene) -> Iterator[Finding]:
    for query in _QUERIES(scene):
        yield Finding("consistency_name", *query)
