"""What the book so far looks like to a check: its texts, its ledger and its indexes."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from threading import RLock

from attrs import frozen

from redthread_core.facts import Fact, FactStore, Ledger
from redthread_core.text import Text

#: The keys by which a book-wide check remembers one scene, each as often as it occurs.
#: Return a tuple: the result is cached with the text.
Digest = Callable[[Text], tuple[Hashable, ...]]


@frozen
class Memory:
    """One digest folded over the scenes before scene `before`."""

    _index: Mapping[Hashable, tuple[int, ...]]
    before: int

    def scenes(self, key: Hashable) -> tuple[int, ...]:
        """The scene of each earlier occurrence of `key`, in order."""
        found = self._index.get(key, ())
        return found[: bisect_left(found, self.before)]

    def counts(self, keys: Iterable[Hashable], at_least: int = 1) -> dict[Hashable, int]:
        """How often each of `keys` occurred earlier, for those that did at least this often."""
        index = self._index
        likely = [key for key in index.keys() & keys if len(index[key]) >= at_least]
        return {key: n for key in likely if (n := bisect_left(index[key], self.before)) >= at_least}

    def known(self, keys: Iterable[Hashable]) -> set[Hashable]:
        """Those of `keys` that occurred earlier."""
        index = self._index
        return {key for key in index.keys() & keys if index[key][0] < self.before}


class History:
    """Scenes 1 to N, in order. It only grows; a book that changes starts a new one."""

    def __init__(self, seed: Iterable[Fact] = (), aliases: Mapping[str, str] | None = None) -> None:
        self._texts: list[Text] = []
        self._facts = FactStore(aliases or {})
        self._facts.extend(seed)
        self._indexes: dict[Digest, dict[Hashable, tuple[int, ...]]] = {}
        self._indexed: Counter[Digest] = Counter()
        self._folding = RLock()
        self.words = 0

    def __len__(self) -> int:
        return len(self._texts)

    def append(self, text: Text, facts: Iterable[Fact] = ()) -> None:
        self._texts.append(text)
        self._facts.extend(facts)
        self.words += text.word_count

    def view(self) -> Past:
        before = len(self._texts) + 1
        return Past(tuple(self._texts), self.words, Ledger(self._facts, before), self._fold)

    def _fold(self, digest: Digest) -> Mapping[Hashable, tuple[int, ...]]:
        with self._folding:  # drafts and probes may run side by side
            return self._caught_up(digest)

    def _caught_up(self, digest: Digest) -> Mapping[Hashable, tuple[int, ...]]:
        index = self._indexes.setdefault(digest, {})
        for number in range(self._indexed[digest] + 1, len(self._texts) + 1):
            once, earlier = (number,), index.get
            for key, count in Counter(self._texts[number - 1].derive(digest)).items():
                index[key] = earlier(key, ()) + once * count
            self._indexed[digest] = number
        return index


@frozen
class Past:
    """Everything before one scene, read-only."""

    texts: tuple[Text, ...]
    words: int
    ledger: Ledger
    _fold: Callable[[Digest], Mapping[Hashable, tuple[int, ...]]]

    def memory(self, digest: Digest) -> Memory:
        """Where each of a digest's keys has occurred. Each scene is digested only once."""
        return Memory(self._fold(digest), len(self.texts) + 1)
