"""What every continuity check does: set a new fact beside the one that stands."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from attrs import evolve

from redthread_checks import lexicon
from redthread_checks.caching import for_the_same_object
from redthread_checks.continuity.nearby import clipped, first_recent
from redthread_checks.grams import content_words
from redthread_checks.readers.vouching import passage_at, quotable
from redthread_core import Fact, Kind, Related, Scene, Scope, Severity, Source, Span, Text, words_in

#: How many earlier statements of one thing are weighed.
LOOK_BACK = 30
NOW = (Source.NARRATOR,)
#: What never changes is as true in a memory.
EVER = (Source.NARRATOR, Source.MEMORY)


def contradiction(
    kind_id: str, what: str, false_alarm: str, severity: Severity = Severity.BLOCKER, *, name: str
) -> Kind:
    return Kind(
        kind_id,
        severity,
        Scope.SENTENCE,
        what=what,
        why="A reader who catches the book contradicting itself stops trusting it.",
        false_alarm=false_alarm,
        by_eye="The two quoted passages cannot both be true.",
        tags=("contradiction",),
        best_effort=True,
        name=name,
    )


class Clash(NamedTuple):
    """The arguments of a finding, after its kind."""

    span: Span
    message: str
    related: tuple[Related, ...]
    about: str
    correction: None
    certain: bool


def may_fail_a_book(scene: Scene, fact: Fact) -> bool:
    """A person's book has dye, dust and figurative brothers, and a model may misread it."""
    changeable = fact.predicate in ("hair", "colour", "made of") or fact.predicate.startswith(
        ("kin of", "number of")
    )
    return scene.planned is not None or not (changeable or fact.reader == "extraction")


def clash(scene: Scene, span: Span, old: Fact, message: str, certain: bool) -> Clash:
    where = (
        f"scene {old.scene}" if old.scene else "the cast sheet" if scene.planned else "the bible"
    )
    quote = old.quote or f"{old.subject}, {old.predicate}: {old.object}"
    sure = certain and old.certain and old.source in (Source.NARRATOR, Source.AUTHOR)
    sure = sure and may_fail_a_book(scene, old)
    return Clash(
        span,
        f"{message[0].upper()}{message[1:]} ({where}).",
        (Related(old.scene, quote, old.start),),
        old.subject,
        None,
        sure,
    )


def between(scene: Scene, new: Fact, old: Fact, certain: bool = True) -> Clash:
    span = span_of(scene.text, new)
    if not scene.planned and (value := re.search(re.escape(new.object), new.quote, re.I)):
        span = quotable(scene.text, scene.text.span(*(new.start + at for at in value.span())))
    was = old.object if old.predicate == new.predicate else f"{old.predicate}: {old.object}"
    message = f"{new.subject}, {new.predicate}: {new.object} here, but {was} before"
    return clash(
        scene,
        span,
        old,
        message,
        certain and new.certain and may_fail_a_book(scene, new),
    )


def stated(
    scene: Scene, sources: tuple[Source, ...], wanted: Callable[[str], bool]
) -> Iterator[Fact]:
    """This scene's facts that are vouched for and that the text does not explain as a change."""
    return (
        f for f in scene.facts if f.source in sources and not f.explained and wanted(f.predicate)
    )


@for_the_same_object
def _in_scene(facts: tuple[Fact, ...]) -> dict[tuple[str, str], list[Fact]]:
    """By subject and predicate, in order."""
    grouped: dict[tuple[str, str], list[Fact]] = {}
    for fact in sorted(facts, key=lambda fact: fact.start):
        grouped.setdefault((fact.subject, fact.predicate), []).append(fact)
    return grouped


def history(scene: Scene, subject: str, predicate: str) -> Iterator[Fact]:
    """The ledger's, and then the author's word on somebody's thing, such as `"car's make"`."""
    ledger = scene.past.ledger
    yield from ledger.history(subject, predicate)
    owner, mark, thing = subject.partition("'s ")
    for fact in ledger.history(owner, f"{thing}'s {predicate}") if mark else ():
        yield evolve(fact, subject=subject, predicate=predicate)


def every_earlier(scene: Scene, subject: str, predicate: str, before: int) -> Iterator[Fact]:
    """The last things that anybody said before offset `before`, newest first."""
    own = _in_scene(scene.facts).get((subject, predicate), [])
    end = bisect_left(own, before, key=lambda fact: fact.start)
    here = reversed(own[max(0, end - LOOK_BACK) : end])
    return islice(chain(here, history(scene, subject, predicate)), LOOK_BACK)


def earlier(
    scene: Scene, subject: str, predicate: str, before: int, sources: tuple[Source, ...] = EVER
) -> list[Fact]:
    """Those that count, back to the last explained change."""
    found = []
    for fact in every_earlier(scene, subject, predicate, before):
        if fact.source in (*sources, Source.SPEAKER, Source.AUTHOR):
            found.append(fact)
            if fact.explained or fact.source is Source.AUTHOR:
                break
    return found


def standing(scene: Scene, new: Fact, sources: tuple[Source, ...] = EVER) -> Fact | None:
    """The first word on a fixed detail stands, and the narrator's before any speaker's."""
    said = earlier(scene, new.subject, new.predicate, new.start, sources)[::-1]
    return next(
        (fact for fact in said if fact.source is not Source.SPEAKER), next(iter(said), None)
    )


@cache
def _groups(name: str) -> list[set[str]]:
    return [set(group.split()) for group in lexicon.table("continuity")["agree"].get(name, [])]


def agree(name: str, one: str, other: str) -> bool:
    """Values may be phrases from a cast sheet or a model, such as "pale grey"."""
    ours, theirs = (
        {word.replace("gray", "grey").replace("blonde", "blond") for word in words_in(v)}
        for v in (one, other)
    )
    return bool(ours & theirs) or any(ours & group and theirs & group for group in _groups(name))


def is_guess(fact: Fact) -> bool:
    """Whether it rests on whom "he" or "she" means."""
    return not fact.certain and not re.search(r"\b(?:I|[Mm]y)\b", fact.quote)


def is_far_fetched(scene: Scene, new: Fact, old: Fact) -> bool:
    """Whether one of them is a guess, and they are far apart besides."""
    return (is_guess(new) or is_guess(old)) and 0 < old.scene < first_recent(scene)


def text_of(scene: Scene, number: int) -> Text:
    """Of this scene or an earlier one."""
    return scene.text if number == scene.number else scene.past.texts[number - 1]


def span_of(text: Text, fact: Fact) -> Span:
    return text.span(fact.start, fact.start + len(fact.quote))


def paragraph_of(scene: Scene, fact: Fact) -> str:
    if not fact.quote:
        return ""
    text = text_of(scene, fact.scene)
    paragraph = passage_at(text, fact.start)
    return text.folded[paragraph.start : paragraph.end]


def stems(words: str, scene: Scene) -> set[str]:
    """The content words other than names, cut so that inflections match."""
    telling = (word for word in content_words(words_in(words)) if word not in scene.names)
    return {clipped(word.removesuffix("'s")) for word in telling} - {""}
