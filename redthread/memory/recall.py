"""The facts that matter to one scene, within a fixed budget however long the book."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, zip_longest

from redthread_core import Fact, FactKind, Scene, Source, Text, count_words, words_in

FACTS = 12
KNOWLEDGE = 3
#: A longer source sentence costs more than it tells, and invites copying.
QUOTE_WORDS = 25
#: Whereabouts and possessions go stale after this many scenes.
STATE_LIFE = 3
#: How much of the previous scene's ending is shown. A small model copies what it sees.
TAIL_WORDS = 35


def relevant_facts(scene: Scene) -> list[str]:
    """Lines for the brief, the most important first, taking the people present in turn."""
    spec = scene.spec
    in_play = set(words_in(" ".join((spec.setting, spec.summary, *(b.intent for b in spec.beats)))))
    each = [
        sorted(_about(scene, name, in_play), key=lambda f: _rank(f, in_play)) for name in spec.cast
    ]
    in_turn = [fact for row in zip_longest(*each) for fact in row if fact]
    absent = (character.name for character in scene.cast if character.name not in spec.cast)
    deaths = [fact for name in absent if (fact := scene.past.ledger.current(name, "status"))]
    return [_line(fact) for fact in (*deaths[: FACTS // 4], *in_turn)][:FACTS]


def viewpoint_knowledge(scene: Scene) -> list[str]:
    name, plan = scene.spec.viewpoint, scene.plan
    witnessed = [
        thread.secret
        for thread in plan.story.threads
        if thread.secret
        and (reveal := plan.reveal_scene(thread) or scene.number) < scene.number
        and name in plan.scenes[reveal - 1].cast
        and any(transition.thread == thread.id for transition in scene.spec.transitions)
    ]
    learnt = [fact.object for fact in islice(scene.past.ledger.history(name, "knows"), KNOWLEDGE)]
    called = scene.story.short_name(name)
    return [f"{called} knows that {known.rstrip('.')}." for known in (*witnessed, *learnt)][
        :KNOWLEDGE
    ]


def tail(previous: Text) -> str:
    kept: list[str] = []
    for sentence in reversed(previous.sentences):
        if count_words(" ".join([sentence.text, *kept])) > TAIL_WORDS:
            break
        kept.insert(0, sentence.text)
    return " ".join(kept)


def _about(scene: Scene, name: str, in_play: set[str]) -> Iterator[Fact]:
    ledger = scene.past.ledger
    for subject in (name, *(f"{name}'s {thing}" for thing in sorted(in_play))):
        for predicate in ledger.predicates(subject):
            fact = standing(ledger.history(subject, predicate))
            if fact is None or fact.object == "some":
                continue
            fresh = fact.kind is FactKind.STATE and scene.number - fact.scene <= STATE_LIFE
            if (
                fresh
                or fact.kind is FactKind.DETAIL
                or predicate in ("age", "destroyed", "dead relative")
            ):
                yield fact


def standing(history: Iterator[Fact]) -> Fact | None:
    """A new state supersedes the old; a fixed detail stands until a change is explained."""
    stands = None
    for fact in islice(history, 30):
        if fact.source in (Source.NARRATOR, Source.AUTHOR):
            stands = fact
            if fact.kind is not FactKind.DETAIL or fact.explained or fact.source is Source.AUTHOR:
                break
    return stands


def _rank(fact: Fact, in_play: set[str]) -> tuple[bool, bool, int]:
    """What the beats mention, then what is permanent, however old, then what is recent."""
    mentioned = (fact.subject.partition("'s ")[2] or fact.predicate) in in_play
    permanent = fact.kind is FactKind.DETAIL
    return not mentioned, not permanent, fact.scene if permanent else -fact.scene


def _line(fact: Fact) -> str:
    source = f" The book says: {fact.quote}" if 0 < count_words(fact.quote) <= QUOTE_WORDS else ""
    return f"{fact.subject}, {fact.predicate}: {fact.object}.{source}"
