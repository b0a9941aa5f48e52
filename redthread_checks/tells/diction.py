"""Wrong words and worn ones."""

import re
from collections.abc import Iterator
from functools import cache

from redthread_checks import lexicon
from redthread_checks.cues import places, word_places
from redthread_checks.grams import merged, trigrams
from redthread_core import Finding, Kind, Scene, Scope, Severity, Text, check

#: A page may have this many stock phrases before they are reported; a novelist has the odd one.
STOCK_ALLOWED = 2

HOMOPHONE = Kind(
    "homophone",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="A word mistaken for one that sounds like it, in a phrase where only one is right.",
    why="'Could of' and 'baited breath' stop a reader cold.",
    false_alarm="A character's own misspelling. In speech it is MINOR.",
    tags=("correctable",),
    name="Wrong word of the same sound",
)
STOCK_PHRASE = Kind(
    "stock_phrase",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A phrase that many models use and novelists hardly do, from the third in a scene on.",
    why="Readers have learnt to recognise them.",
    false_alarm="Any one of them is ordinary English.",
    tags=("worn",),
    best_effort=True,
)
STOCK_NAME = Kind(
    "stock_name",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A name that models give to everyone, at its first appearance.",
    why="A cast of Elaras and Vosses marks a book as generated.",
    false_alarm="The author simply likes the name. Names in a run's cast are left to the audit.",
)


@cache
def _confusions() -> list[tuple[str, str, str]]:
    """Each is a cue word, a pattern whose group 1 is the wrong word, and the right word."""
    rows: list[dict[str, str]] = lexicon.table("homophones")["confusions"]
    return [
        (
            row["wrong"],
            rf"\b{row.get('before', '')}({row['wrong']})\b{row.get('after', '')}",
            row["right"],
        )
        for row in rows
    ]


@check(HOMOPHONE, languages=lexicon.ENGLISH, cases=lexicon.cases("tells.homophones"))
def homophones(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    for cue, pattern, right in _confusions():
        for found in _near(cue, pattern, text) if cue in text.vocabulary else ():
            span = text.span(*found.span(1))
            proper = right.capitalize() if span.text[0].isupper() else right
            message = f"{span.text!r} should be {proper!r}."
            yield Finding(
                "homophone",
                span,
                message,
                correction=proper,
                certain=not text.is_spoken(span.start),
            )


def _near(cue: str, pattern: str, text: Text) -> Iterator[re.Match[str]]:
    """Searching only beside the cue is many times quicker than searching the whole text."""
    compiled = re.compile(pattern)
    for at in map(text.word_starts.__getitem__, text.derive(word_places)[cue]):
        found = compiled.search(text.folded, max(0, at - 14), at + len(cue) + 30)
        if found and found.start(1) == at:
            yield found


@cache
def _stock_phrases() -> frozenset[int]:
    return frozenset(hash(tuple(line.split())) for line in lexicon.lines("stock_phrases"))


@check(
    STOCK_PHRASE,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("tells.stock_phrases"),
    streams=True,
)
def stock_phrases(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    runs = merged(places(text.derive(trigrams), _stock_phrases()), 3)
    for earlier, (first, length) in zip(runs, runs[STOCK_ALLOWED:], strict=False):
        if first - earlier[0] <= 850:
            phrase = " ".join(text.words[first : first + length])
            span = text.word_span(first, length)
            if span.end <= text.sentence_at(span.start).end:
                message = f"Models write {span.text!r} far more often than novelists do."
                yield Finding("stock_phrase", span, message, about=phrase)


def stock_names_in(text: Text) -> tuple[str, ...]:
    return tuple(sorted(text.vocabulary & all_stock_names()))


@cache
def all_stock_names() -> frozenset[str]:
    return lexicon.words("stock_names").union(lexicon.lines("stock_names"))


@check(STOCK_NAME, languages=lexicon.ENGLISH, cases=lexicon.cases("tells.stock_names"))
def stock_names(scene: Scene) -> Iterator[Finding]:
    for name in scene.text.derive(stock_names_in):
        chosen = scene.planned is not None and name in scene.names
        if not chosen and not scene.past.memory(stock_names_in).scenes(name):
            for span in list(scene.text.find(rf"\b{name.title()}\b"))[:1]:
                yield Finding("stock_name", span, f"Models name a great many people {span.text}.")
