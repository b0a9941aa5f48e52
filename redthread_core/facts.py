"""What the prose has established."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum

from attrs import evolve, frozen

from redthread_core.text import content_hash

#: The subject of every date, time of day and span.
TIMELINE = "the timeline"


class FactKind(StrEnum):
    DETAIL = "detail"  # fixed
    STATE = "state"  # holds until a newer one with the same subject and predicate
    EVENT = "event"
    KNOWLEDGE = "knowledge"


class Source(StrEnum):
    """Who asserts a fact."""

    NARRATOR = "narrator"
    SPEAKER = "speaker"
    DREAM = "dream"
    MEMORY = "memory"
    AUTHOR = "author"  # the cast sheet, or a pinned fact


@frozen
class Fact:
    subject: str
    predicate: str
    object: str
    kind: FactKind = FactKind.DETAIL
    #: The words that say so, and their offset in the scene. Only the author's facts have none.
    quote: str = ""
    start: int = 0
    source: Source = Source.NARRATOR
    speaker: str = ""
    #: False where the reader had to guess, say at whom a pronoun means.
    certain: bool = True
    #: True where the text accounts for a change: hair dyed, a ring handed over.
    explained: bool = False
    #: Set by the core: the scene's number (0 is before the book), and the reader's id.
    scene: int = 0
    reader: str = ""

    @property
    def id(self) -> str:
        """Short, and unchanged when the scene moves or is edited elsewhere."""
        return content_hash("\n".join((self.subject, self.predicate, self.object, self.quote)))[:8]


class FactStore:
    """Append-only, and indexed so that a look-up does not slow down as the book grows."""

    def __init__(self, aliases: Mapping[str, str]) -> None:
        self.aliases = {alias.casefold(): name for alias, name in aliases.items()}
        self.facts: list[Fact] = []
        self.by_subject: dict[str, dict[str, list[Fact]]] = {}
        self.readers: set[str] = set()
        self._parts: dict[frozenset[str], tuple[FactStore, int]] = {}

    def entity(self, name: str) -> str:
        return self.aliases.get(name.casefold(), name)

    def extend(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            entity = self.entity(fact.subject)
            self._file(fact if entity == fact.subject else evolve(fact, subject=entity))

    def read_by(self, readers: frozenset[str]) -> FactStore:
        """The store as it would be with only these readers. Each fact is sorted only once."""
        if self.readers <= readers:
            return self
        part, sorted_so_far = self._parts.get(readers) or (FactStore(self.aliases), 0)
        for fact in self.facts[sorted_so_far:]:
            if fact.reader in readers:
                part._file(fact)
        self._parts[readers] = part, len(self.facts)
        return part

    def _file(self, fact: Fact) -> None:
        self.facts.append(fact)
        self.readers.add(fact.reader)
        self.by_subject.setdefault(fact.subject, {}).setdefault(fact.predicate, []).append(fact)


@frozen
class Ledger:
    """A read-only view of the facts, as they stood before scene `before`."""

    _store: FactStore
    before: int

    def __iter__(self) -> Iterator[Fact]:
        return (fact for fact in self._store.facts if fact.scene < self.before)

    def as_of(self, scene: int) -> Ledger:
        """The ledger as it stood when `scene` ended."""
        return Ledger(self._store, min(self.before, scene + 1))

    def entity(self, name: str) -> str:
        """The name under which an alias is filed."""
        return self._store.entity(name)

    def subjects(self) -> tuple[str, ...]:
        return tuple(name for name in self._store.by_subject if self.predicates(name))

    def predicates(self, subject: str) -> tuple[str, ...]:
        filed = self._store.by_subject.get(self.entity(subject), {})
        return tuple(name for name, facts in filed.items() if facts[0].scene < self.before)

    def history(self, subject: str, predicate: str) -> Iterator[Fact]:
        """Everything said of one predicate of one subject, newest first."""
        facts = self._store.by_subject.get(self.entity(subject), {}).get(predicate, [])
        return (fact for fact in reversed(facts) if fact.scene < self.before)

    def current(self, subject: str, predicate: str) -> Fact | None:
        """The newest fact that the narrator or the author vouches for: it supersedes the rest."""
        vouched = (Source.NARRATOR, Source.AUTHOR)
        return next((f for f in self.history(subject, predicate) if f.source in vouched), None)


def readers_in(ledger: Ledger) -> frozenset[str]:
    return frozenset(ledger._store.readers)


def read_by(ledger: Ledger, readers: frozenset[str]) -> Ledger:
    return Ledger(ledger._store.read_by(readers), ledger.before)
