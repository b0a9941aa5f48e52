"""A capital that comes and goes. Only uses in like settings are compared."""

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
    NOUNS,
    describes_next,
    is_determined,
    is_hyphenated,
    is_mid_sentence,
    is_ordinary,
    listed,
    places,
    sort_of,
    word_after,
    word_before,
)
from redthread_core import Finding, Scene, Span, Text, check

CAPITAL = inconsistency(
    "consistency_capital",
    "Capital that comes and goes",
    "One word has a capital in some places and none in others that are like them, as with “the "
    "Major” and “the major”. “Mum” beside “my mum” is left alone.",
    "Two things with one name, such as the Guild and the guild of another town.",
)
_CAPITALISED = re.compile(r" (?<=[\w,;] )([A-ZÀ-Þ][^\W\d_]*[a-zß-ÿ])\b")
_LOWER = re.compile(r"[ “‘\"*_(]([a-zß-ÿ](?:[a-z]++|[^\W\d_])++)")


def _forms(text: Text) -> dict[str, str]:
    words = {*_CAPITALISED.findall(text.raw), *_LOWER.findall(text.raw)}
    idle = lexicon.words("function")
    return {word: lower for word in words if (lower := word.lower()) not in idle}


def _is_name(word: str) -> bool:
    return word[:1].isupper() and sort_of(word.lower().rstrip(".")) != "function"


def _settings(text: Text, span: Span) -> Iterator[tuple[str, Span]]:
    """Each setting in which a word should keep to one case, with the words that make it."""
    word, lower = span.text, span.text.lower()
    before, after = word_before(text, span.start), word_after(text, span.end)
    start = span.start - len(before) - 1
    title = lower in lexicon.words("titles") or lower in listed("called")
    if after in listed("name_particles"):
        return
    if lower in listed("honorifics") and before.lower() == "your":
        if not after and text.raw.endswith(", ", 0, start):
            yield f"your {lower}", text.span(start, span.end)
    elif _is_name(after) or after.isdecimal():
        if (
            title
            and lower not in listed("also_verbs")
            and not is_determined(text, span.start)
            and not _is_name(before)
        ):
            yield "title", span
    elif _is_name(before) and before[1:] and text.raw.startswith(before, start):
        # Canal Street and Canal street, or the Custom House and the custom house
        if is_mid_sentence(text, start) and not before.endswith(("'s", "’s")):
            yield f"{before.lower()} {lower}", text.span(start, span.end)
    elif before.lower() == "the":
        is_head = not describes_next(text, span.end) and after != "of"
        noun = title or sort_of(lower) in NOUNS
        if noun and lower not in listed("two_senses") and (is_head or not is_ordinary(lower)):
            yield "the", span
    elif lower in listed("called"):
        if _stands_alone(text, span, before):
            yield "called", span
    elif text.raw.endswith(", ", 0, span.start) and not after and text.is_spoken(span.start):
        if lower in listed("addressed"):
            yield "addressed", span
    elif not is_ordinary(lower) and not (word.islower() and is_determined(text, span.start)):
        yield "the", span
    if word.islower() and before.islower() and text.raw.startswith(before, start):
        sort, article = sort_of(before), word_before(text, start).lower()
        named = article == "the" or (sort != "adjective" and not is_determined(text, start))
        if named and sort not in ("function", "past", "verb"):
            yield f"{before} {lower}", text.span(start, span.end)


def _stands_alone(text: Text, span: Span, before: str) -> bool:
    """As "Mum" does in "ask Mum", and not in "my mum" or "her mum and dad"."""
    owned = is_determined(text, span.start) or before in ("and", "or")
    return not owned and (not before or sort_of(before.lower()) not in ("adjective", "noun"))


def _is_display(text: Text, span: Span) -> bool:
    """A headline, or the title of a book, has capitals of its own."""
    paragraph = text.paragraph_at(span.start)
    lead = text.raw[max(paragraph.start, span.start - 12) : span.start]
    in_title = re.search(r"(?:[*_“\"‘]|[a-z,] )The $", lead) and not span.text.islower()
    if paragraph.text.istitle() or (in_title and is_mid_sentence(text, span.start - 4)):
        return True
    if span.text.islower():
        return False
    sentence = text.sentence_at(span.start)
    lead = text.raw[max(sentence.start + 1, span.start - 12) : span.start]
    tail = text.raw[span.end : min(sentence.end, span.end + 20)]
    quoted = re.search(r"[“\"‘'](?:the )?$", lead) and re.match(r"[,.]?[”\"’'](?!s)", tail)
    others = (word.lower() for word in _CAPITALISED.findall(f"{lead}x{tail}"))
    in_name = re.search(r"[A-Z]\w+ of (?:the )?$", text.raw[max(0, span.start - 24) : span.start])
    return bool(quoted or in_name) or any(_is_plain_word(word) for word in others)


def _is_plain_word(word: str) -> bool:
    personal = word in lexicon.words("titles") or word in lexicon.words("given_names")
    return sort_of(word) in ("verb", "either", "adjective") and not personal


def _by_setting(book: Concordance, lower: str, forms: list[str]) -> dict[str, list[Use]]:
    found: dict[str, list[Use]] = {}
    for number, text in {n: t for n, t, _ in book.having(_forms, lower, forms)}.items():
        for span in places(text, lower):
            if span.text.isupper() or not is_mid_sentence(text, span.start):
                continue
            if is_hyphenated(text, span) or text.raw[span.start - 1] in "*_":
                continue
            for setting, words in _settings(text, span):
                if not _is_display(text, words):
                    found.setdefault(setting, []).append(Use(number, words, words.text))
    return found


def _has_two_senses(choice: Choice) -> bool:
    """A rare capital on an everyday word most often marks a sense of its own."""
    word = choice.usual[0].form
    person = any(word in lexicon.words(name) for name in ("titles", "people", "callings"))
    return word in lexicon.common_words() and not person and word not in listed("called")


def _choices_of(book: Concordance, lower: str, forms: list[str]) -> Iterator[Choice]:
    """One for the word by itself, and one for each name that it ends."""
    by_setting = _by_setting(book, lower, forms)
    alone = [settled(book, lower, uses) for key, uses in by_setting.items() if " " not in key]
    mixed = [choice for choice in alone if choice.strays]
    if mixed:
        agreed = [choice for choice in mixed if choice.usual[0].form == mixed[0].usual[0].form]
        choice = settled(book, lower, (u for one in agreed for u in (*one.usual, *one.strays)))
        if not _has_two_senses(choice):
            yield choice
    elif is_ordinary(lower) and lower not in book.scene.names and "the" in by_setting:
        yield settled(book, lower, by_setting["the"])
    for phrase, uses in by_setting.items():
        if " " in phrase and len({use.form.split()[1] for use in uses}) > 1:
            yield settled(book, phrase, uses)


def _choices(book: Concordance, everything: bool) -> Iterator[Choice]:
    for lower, forms in book.topics(_forms, 1 if everything else 2).items():
        for choice in () if all(map(str.islower, forms)) else _choices_of(book, lower, forms):
            if " " in choice.topic and choice.strays and side_by_side(book, choice):
                continue
            if choice.strays or (choice.usual[1:] and not choice.usual[0].form.islower()):
                yield choice


_QUERIES = Queries("Capitals", _choices)


@check(
    CAPITAL,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("consistency.capitals"),
    usages=_QUERIES.usages,
)
def capitals(scene: Scene) -> Iterator[Finding]:
    for query in _QUERIES(scene):
        yield Finding("consistency_capital", *query)
