"""A word typed twice."""

import re
from collections.abc import Iterator
from itertools import compress, count
from operator import eq

from redthread_checks import lexicon
from redthread_checks.consistency.grammar import (
    is_hyphenated,
    listed,
    sort_of,
    word_after,
    word_before,
)
from redthread_core import Finding, Kind, Scene, Scope, Severity, Span, Text, check

DOUBLED_WORD = Kind(
    "consistency_doubled_word",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A word or a pair of words is typed twice, as in “the the”. “Had had”, “that that” and "
    "“very very” are left alone.",
    why="The eye skips it in its own writing, and stops at it in anyone else's.",
    false_alarm="A stammer with no comma or dash, or a word said twice for its sound.",
    tags=("consistency", "correctable"),
    best_effort=True,
    name="Doubled word",
)
_SPACED_WORDS = re.compile(r"[^\W\d_]+(?:['’]\w+)?(?: [^\W\d_]+(?:['’]\w+)?)+")


def _repeats(text: Text, size: int) -> Iterator[Span]:
    """Each `size` words that come twice and no more, with only spaces between."""
    words = text.words
    for at in compress(count(), map(eq, words, words[size:])):
        once = words[at : at + size]
        if once != words[at + size : at + 2 * size] or len(set(once)) < size:
            continue
        if once in (words[max(0, at - size) : at], words[at + 2 * size : at + 3 * size]):
            continue
        span = text.word_span(at, 2 * size)
        # "Bora Bora" is a name, and "the The" has a title in it.
        plain = span.text.split()[-1].islower() or once == ("i",)
        if plain and _SPACED_WORDS.fullmatch(span.text) and not is_hyphenated(text, span):
            yield span


def _is_slip(text: Text, span: Span) -> bool:
    word = span.text.split()[0].lower()
    before, after = word_before(text, span.start).lower(), word_after(text, span.end).lower()
    if word in listed("doubled_by_grammar"):
        return _is_ungrammatical(text, span, word, before, after)
    if word in listed("doubled_for_effect"):
        return False
    if sort_of(word) == "function":
        if before in listed("take_prepositions") and word not in listed("determiners"):
            return False
        return bool(after) or not text.is_spoken(span.start)
    if sort_of(word) in ("adjective", "unknown") or not before or not span.text.islower():
        return False
    italic = text.raw[span.start - 1] in "*_"
    return not italic and after != "of" and word not in lexicon.words("numbers")


def _is_ungrammatical(text: Text, span: Span, word: str, before: str, after: str) -> bool:
    """Both "what it was was fear" and "she gave her her coat" are sound."""
    lead = text.folded[text.sentence_at(span.start).start : span.start].split(",")[-1].split()[-5:]
    if word in ("is", "was", "are", "were"):
        return listed("clause_openers").isdisjoint(word.strip(",\"'") for word in lead)
    if word in listed("particles"):
        return sort_of(before) in ("noun", "unknown") and bool(after)
    if word == "her":
        return sort_of(before) == "function" and before not in ("had", "was")
    if word in ("it", "you"):
        return bool(after) and (not before or sort_of(before) == "adjective")
    if word == "that":
        conjunction = sort_of(before) != "function" and before not in ("was", "wasn't")
        return (conjunction or before == "so") and after in listed("clause_starts")
    return word == "had" and after in listed("after_one_had")


@check(DOUBLED_WORD, languages=lexicon.ENGLISH, cases=lexicon.cases("consistency.doubled_words"))
def doubled_words(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    pairs = (
        span
        for span in _repeats(text, 2)
        if span.text.split()[1] in listed("determiners") and word_after(text, span.end)
    )
    for span in (*(span for span in _repeats(text, 1) if _is_slip(text, span)), *pairs):
        words = span.text.split()
        once = " ".join(words[: len(words) // 2])
        safe = sort_of(words[-1].lower()) == "function" and words[-1] != "I"
        message = f"“{once}” is typed twice."
        yield Finding("consistency_doubled_word", span, message, correction=once if safe else None)
