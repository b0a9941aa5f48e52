"""The facts that matter to one scene, within a fixed budget however long the book."""

from __future__ import annotations

from itertools import islice

from redthread_core import Fact, FactKind, Scene

FACTS = 12
KNOWLEDGE = 4


def relevant_facts(scene: Scene) -> list[str]:
    """Lines for the brief, the most important first."""
    ledger = scene.past.ledger
    current = [
        fact
        for name in scene.spec.cast
        for predicate in ledger.predicates(name)
        if (fact := ledger.current(name, predicate)) and fact.kind is not FactKind.KNOWLEDGE
    ]
    current.sort(key=lambda fact: (fact.kind is not FactKind.DETAIL, -fact.scene))
    return [_line(fact) for fact in current[:FACTS]]


def viewpoint_knowledge(scene: Scene) -> list[str]:
    name = scene.spec.viewpoint
    known = islice(scene.past.ledger.history(name, "knows"), KNOWLEDGE)
    return [f"{name} knows that {fact.object}." for fact in known]


def _line(fact: Fact) -> str:
    return f"{fact.subject}, {fact.predicate}: {fact.object}."
