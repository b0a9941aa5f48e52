"""A word's places, its neighbours, and a guess at its part of speech."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Literal

from redthread_checks import lexicon
from redthread_checks.cues import word_places
from redthread_core import Span, Text, words_in

#: "either" is often a noun and often a verb, as "fall" is. "past" is a verb in -ed or the like.
Sort = Literal["noun", "either", "verb", "past", "adjective", "function", "unknown"]
NOUNS = ("noun", "either", "unknown")
_BEFORE = re.compile(r"([^\W_]+(?:['’-][^\W_]+)*['’]?|(?:Mrs?|Ms|Dr|St)\.)[*_]* [*_]*$")
_AFTER = re.compile(r"[*_]* [*_]*([^\W_]+(?:['’-][^\W_]+)*)")
_MID_SENTENCE = re.compile(r"(?:[^\W_]|[,;]|[^\W_]['’]|\b(?:Mrs?|Ms|Dr|St)\.)[*_]* [*_]*$")


@cache
def listed(name: str) -> frozenset[str]:
    """A list from consistency.toml."""
    return frozenset(lexicon.table("consistency")[name].split())


def places(text: Text, form: str) -> Iterator[Span]:
    """Where a folded word or phrase stands whole. A pattern for each would be slower to make."""
    folded, index, first = text.folded, text.derive(word_places), _first_word(form)
    for number in sorted((*index.get(first, ()), *index.get(f"{first}'s", ()))):
        at = text.word_starts[number]
        end = at + len(form)
        before, after = folded[max(0, at - 2) : at], folded[end : end + 3]
        if not folded.startswith(form, at) or after[:1].isalnum():
            continue
        contracted = after[:1] == "'" and after[1:2].isalpha() and after[1:2] != "s"
        address = after[:1] in "./@" and after[1:2].isalnum() and after[1:2] == text.raw[end + 1]
        if not (contracted or address or before[-1:] in ("/", "@", "#")):
            yield text.span(at, end)


@lru_cache(maxsize=1000)
def _first_word(form: str) -> str:
    return next(iter(words_in(form)), "")


def word_before(text: Text, at: int) -> str:
    """As it is written; empty if punctuation comes between."""
    *_, word, gap = ["", *text.raw[max(0, at - 24) : at].rsplit(" ", 2)]
    if not gap and word.isalpha():  # the usual case, which the pattern is slow to find
        return word
    found = _BEFORE.search(text.raw, max(0, at - 24), at)
    return found[1] if found else ""


def word_after(text: Text, at: int) -> str:
    found = _AFTER.match(text.raw, at)
    return found[1] if found else ""


def is_mid_sentence(text: Text, at: int) -> bool:
    plain = at > 1 and text.raw[at - 1] == " " and text.raw[at - 2].isalpha()
    return plain or bool(_MID_SENTENCE.search(text.raw, max(0, at - 9), at))


def is_hyphenated(text: Text, span: Span) -> bool:
    """Whether it is only a part of a longer compound."""
    before, after = text.raw[max(0, span.start - 2) : span.start], text.raw[span.end : span.end + 2]
    return (before[1:] == "-" and before[0].isalnum()) or (after[:1] == "-" and after[1:].isalnum())


def is_determiner(word: str) -> bool:
    word = word.lower().replace("’", "'")
    owns = word.endswith(("'s", "s'")) and word not in lexicon.words("function")
    return word in listed("determiners") or (owns and word != "let's")


def is_determined(text: Text, at: int) -> bool:
    """Whether "the", "his" or the like comes just before, or before an adjective."""
    word = word_before(text, at)
    if word and sort_of(word.lower()) in ("adjective", "past"):
        return is_determiner(word_before(text, at - len(word) - 1))
    return is_determiner(word) or word.lower() in lexicon.words("numbers")


def describes_next(text: Text, end: int) -> bool:
    """Whether a noun seems to follow, as it does "high-pressure" in "a high-pressure hose"."""
    word = word_after(text, end)
    sort = sort_of(word.lower()) if word else "function"
    if sort == "adjective" and not word.endswith("ly"):
        return describes_next(text, text.raw.index(word, end) + len(word))
    if sort == "either":
        return not word.endswith(("s", "ing"))
    return sort in ("noun", "unknown")


@lru_cache(maxsize=50_000)
def sort_of(word: str) -> Sort:
    word = word.replace("’", "'").removesuffix("'s").rpartition("-")[2]
    sorts = _sorts()
    if word in sorts:
        return sorts[word]
    if word.endswith("ly"):
        return "adjective"
    if word.endswith("ed") and word[3:] and not word.endswith("eed"):
        return "past"
    if word.endswith("ing") and word[4:]:
        return "verb"
    stems = [word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)]
    of_stem: Sort = next((sorts[stem] for stem in stems if stem in sorts), "unknown")
    return "noun" if of_stem in ("adjective", "past", "function") else of_stem


def is_ordinary(word: str) -> bool:
    """Whether it looks, in lower case, like a word that most books might have."""
    return word in lexicon.common_words() or sort_of(word) != "unknown"


def is_known(word: str) -> bool:
    """Whether it or its stem is in our lists, as no misspelling is."""
    stem = re.sub("(?:s|ed|ing)$", "", word)
    return word in lexicon.common_words() or any(w in _sorts() for w in (word, stem, f"{stem}e"))


@cache
def _sorts() -> dict[str, Sort]:
    sorts: dict[str, Sort] = {}
    names: dict[str, Sort] = {"n": "noun", "e": "either", "v": "verb", "a": "adjective"}
    for line in lexicon.lines("word_classes"):
        sorts.update(dict.fromkeys(line[2:].split(), names[line[0]]))
    sorts.update(dict.fromkeys(lexicon.words("past_verbs") | lexicon.words("participles"), "past"))
    sorts.update(dict.fromkeys(lexicon.words("function") | listed("function"), "function"))
    return sorts


def in_case_of(model: str, word: str) -> str:
    if model.isupper() and model[1:]:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word
