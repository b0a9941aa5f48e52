"""Look facts up in a book's ledger."""

from __future__ import annotations

from attrs import frozen

from redthread.memory.recall import is_vouched
from redthread.phrasing import did_you_mean
from redthread_core import Fact, FactKind, InputError, Ledger
from redthread_core.book import Book
from redthread_core.records import to_data


@frozen
class LedgerEntry:
    fact: Fact
    #: A state that a later one has replaced.
    superseded: bool


def look_up(
    book: Book, *, entity: str | None, kind: str | None, scene: int | None, as_of: int | None
) -> tuple[LedgerEntry, ...]:
    if kind not in (None, *FactKind):
        raise InputError(f"no fact is of the kind {kind!r}; {did_you_mean(str(kind), FactKind)}")
    ledger = book.ledger() if as_of is None else book.ledger().as_of(as_of)
    entity = known_entity(book, entity) if entity else None
    return tuple(
        LedgerEntry(fact, _is_superseded(fact, ledger))
        for fact in ledger
        if entity in (None, fact.subject, fact.subject.partition("'s ")[0])
        and kind in (None, fact.kind)
        and scene in (None, fact.scene)
    )


def _is_superseded(fact: Fact, ledger: Ledger) -> bool:
    return (
        fact.kind is FactKind.STATE
        and is_vouched(fact)
        and ledger.current(fact.subject, fact.predicate) is not fact
    )


def known_entity(book: Book, name: str) -> str:
    ledger = book.ledger()
    known = {*ledger.subjects(), *(character.name for character in book.plan.story.cast)}
    entity = ledger.entity(name.strip())
    for candidate in known:
        if candidate.casefold() == entity.casefold():
            return candidate
    raise InputError(f"the ledger has no {name!r}; {did_you_mean(name, sorted(known))}")


def pin_entry(scene_id: str, fact: Fact) -> dict[str, object]:
    """What the journal records of a pinned fact. With no scene, it is true from the start."""
    return {"scene": scene_id, "fact": to_data(fact)}
