"""Pin, retract and alias facts. Each is an entry in the journal; nothing is erased."""

from __future__ import annotations

from attrs import evolve, frozen

from redthread.checking.conflicts import Conflicts, find_conflicts
from redthread.memory.ledger import known_entity, pin_entry
from redthread.resources import data
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run
from redthread_core import Fact, FactKind, InputError, Source
from redthread_core.book import ALIAS, PIN, RETRACT, Book
from redthread_core.runner import Runner


@frozen
class Pinned:
    fact: Fact
    conflicts: Conflicts
    #: Either may be a slip of the author's.
    subject_is_new: bool
    predicate_is_new: bool


@frozen
class Retracted:
    fact: Fact
    conflicts: Conflicts


@frozen
class Aliased:
    entity: str
    conflicts: Conflicts


def compared_predicates() -> list[str]:
    """Those that some built-in check compares."""
    return list(data("traits")["compared"])


def pin_fact(run: Run, subject: str, predicate: str, value: str, scene: int | None) -> Pinned:
    runner = Runner(load_registry(run))
    with run.changing(f"fact pin {subject} {predicate} {value}"):
        book, ledger = run.book, run.book.ledger()
        subjects = {*ledger.subjects(), *(character.name for character in book.plan.story.cast)}
        predicates = {*compared_predicates(), *(fact.predicate for fact in ledger)}
        fact = _pin(book, subject, predicate, value, scene)
        return Pinned(
            fact,
            find_conflicts(book, runner),
            fact.subject.partition("'s ")[0] not in subjects,
            fact.predicate not in predicates,
        )


def retract_fact(run: Run, fact_id: str) -> Retracted:
    runner = Runner(load_registry(run))
    with run.changing(f"fact retract {fact_id}"):
        return Retracted(_retract(run.book, fact_id), find_conflicts(run.book, runner))


def add_alias(run: Run, name: str, entity: str) -> Aliased:
    runner = Runner(load_registry(run))
    with run.changing(f"fact alias {name} {entity}"):
        return Aliased(_alias(run.book, name, entity), find_conflicts(run.book, runner))


def _pin(book: Book, subject: str, predicate: str, value: str, scene: int | None) -> Fact:
    """A fixed detail holds for the whole book; a state, from the last scene written."""
    subject, predicate, value = (
        " ".join(part.split()) for part in (subject, predicate.lower(), value)
    )
    if not (subject and predicate and value):
        raise InputError(
            "a fact needs a subject, a predicate and a value, such as: Ana eyes brown."
        )
    ledger, predicate = book.ledger(), data("traits")["same"].get(predicate, predicate)
    alike = (fact.kind for fact in ledger if fact.predicate == predicate)
    kind = next(alike, FactKind.DETAIL if scene is None else FactKind.STATE)
    kind = FactKind.STATE if predicate == "status" else kind
    if scene is None:
        written = [number for number, _ in book.committed()]
        scene = 0 if kind is FactKind.DETAIL else max(written, default=0)
    elif scene and book.commit_at(scene) is None:
        raise InputError(f"scene {scene} is not written, so nothing can be true from its end.")
    fact = Fact(ledger.entity(subject), predicate, value, kind, source=Source.AUTHOR)
    book.record(PIN, pin_entry(book.plan.scenes[scene - 1].id if scene else "", fact))
    return evolve(fact, scene=scene)


def _retract(book: Book, fact_id: str) -> Fact:
    """`fact_id` is as `ledger` shows it, which is after the subject's alias has been resolved."""
    ledger = book.ledger()
    found = {
        fact.id: fact
        for _, fact, retracted in book.stated()
        if not retracted and evolve(fact, subject=ledger.entity(fact.subject)).id == fact_id.lower()
    }
    if not found:
        raise InputError(
            f"the ledger has no fact {fact_id!r}. `redthread ledger` shows the ids of facts; an id "
            "in brackets is a finding's, for `waive`."
        )
    for stated_id in found:
        book.record(RETRACT, {"fact": stated_id})
    return next(iter(found.values()))


def _alias(book: Book, name: str, entity: str) -> str:
    entity, name = known_entity(book, entity), " ".join(name.split())
    bearer = book.ledger().entity(name)
    if not name or bearer == entity:
        raise InputError(f"{name!r} is empty, or already means {entity}.")
    if any(character.name == bearer for character in book.plan.story.cast):
        raise InputError(f"{name!r} means {bearer} in story.toml. Change the cast there first.")
    # Whatever already means `name` must follow it.
    followers = [e.data["alias"] for e in book.journal.live(ALIAS) if e.data["entity"] == name]
    for other in (name, *followers):
        book.record(ALIAS, {"alias": other, "entity": entity})
    return entity
