"""The facts that matter to one scene, in a fixed number however long the book."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from redthread.memory.wording import nameless_stems, stems
from redthread_core import Fact, FactKind, Scene, Source

FACTS = 24
#: Of what each person has learnt.
KNOWLEDGE = 3
#: Whereabouts and possessions go stale after this many scenes.
STATE_LIFE = 3
#: How many statements of one thing are weighed.
LOOK_BACK = 30
_LASTING = ("age", "destroyed", "dead relative")


def relevant_facts(scene: Scene, people: Sequence[str], work: str) -> list[Fact]:
    """What the scene's work touches first, and then the rest, taking the people in turn."""
    in_play = nameless_stems(work, scene)
    things = [
        subject
        for subject in scene.past.ledger.subjects()
        if subject not in people and (own := stems(subject.rpartition("'s ")[2])) and own <= in_play
    ]

    def touched(fact: Fact) -> int:
        return len(in_play & stems(f"{fact.subject} {fact.predicate} {fact.object}"))

    def rank(fact: Fact) -> tuple[int, bool, int]:
        permanent = fact.kind is FactKind.DETAIL
        return -touched(fact), not permanent, fact.scene if permanent else -fact.scene

    each = [
        sorted((f for f in _about(scene, subject) if touched(f) or is_vouched(f)), key=rank)
        for subject in (*people, *things)
    ]
    in_turn = (fact for row in zip_longest(*each) for fact in row if fact)
    return sorted(in_turn, key=lambda fact: not touched(fact))[:FACTS]


def knowledge(scene: Scene, name: str, work: str) -> list[Fact]:
    """What somebody has learnt that bears most on the scene's work, or else most lately."""
    in_play = nameless_stems(work, scene)
    learnt = filter(is_vouched, scene.past.ledger.history(name, "knows"))
    return sorted(learnt, key=lambda fact: -len(in_play & stems(fact.object)))[:KNOWLEDGE]


def standing(history: Iterator[Fact]) -> Fact | None:
    """A new state supersedes the old; a fixed detail stands until a change is explained."""
    stands = None
    for fact in filter(is_vouched, islice(history, LOOK_BACK)):
        stands = fact
        if fact.kind is not FactKind.DETAIL or fact.explained or fact.source is Source.AUTHOR:
            break
    return stands


def is_vouched(fact: Fact) -> bool:
    return fact.source in (Source.NARRATOR, Source.AUTHOR)


def _about(scene: Scene, subject: str) -> Iterator[Fact]:
    """Deaths are left out: a brief states only those that are confirmed."""
    ledger = scene.past.ledger
    for predicate in ledger.predicates(subject):
        hearsay = (f for f in ledger.history(subject, predicate) if f.source is not Source.DREAM)
        fact = standing(ledger.history(subject, predicate)) or next(hearsay, None)
        if fact is None or fact.object == "some" or predicate == "status":
            continue
        fresh = fact.kind is FactKind.STATE and scene.number - fact.scene <= STATE_LIFE
        if fresh or fact.kind is FactKind.DETAIL or predicate in _LASTING:
            yield fact
