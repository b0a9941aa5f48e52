"""Which readers' facts a check is shown, so that adding a plugin never removes a finding.

One more fact can silence a check: it may explain a change, or supersede an older fact. So facts
are not pooled. A check runs once for each of several sets of readers, and every finding counts.
A new plugin brings new sets, and alters none of the old.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from attrs import evolve, frozen

from redthread_core.facts import read_by, readers_in
from redthread_core.plugins import BUILT_IN, Plugin
from redthread_core.scene import Scene

#: A contradiction sets two facts side by side, so a set needs at most two other plugins.
OTHERS_AT_ONCE = 2
#: The `reader` of the author's own facts.
NO_READER = ""


def reader_sets(owner: Plugin, plugins: Sequence[Plugin]) -> tuple[frozenset[str], ...]:
    """The sets for one plugin's checks. The first has only its own readers and the built-ins."""
    always, others = {NO_READER}, []
    for plugin in plugins:
        readers = {reader.id for reader in plugin.readers}
        if plugin is owner or plugin.distribution == BUILT_IN:
            always |= readers
        elif readers:
            others.append(readers)
    return tuple(
        frozenset(always.union(*chosen))
        for size in range(OTHERS_AT_ONCE + 1)
        for chosen in combinations(others, size)
    )


def seen_through(scene: Scene, readers: frozenset[str]) -> Scene:
    facts = tuple(fact for fact in scene.facts if fact.reader in readers)
    past = evolve(scene.past, ledger=read_by(scene.past.ledger, readers))
    records = tuple(record for record in scene.records if record.reader in readers)
    return evolve(scene, facts=facts, past=past, records=records)


@frozen
class View:
    scene: Scene
    #: Whether any of its readers could read the text.
    informed: bool
    #: False for the view of all facts at once, which the next plugin would change.
    may_block: bool


class Views:
    """The distinct views of one scene. With only the built-in readers, there is one."""

    def __init__(self, scene: Scene, readers_that_ran: Iterable[str]) -> None:
        self._informed = frozenset((*readers_that_ran, *(fact.reader for fact in scene.facts)))
        recorded = {record.reader for record in scene.records}
        self._all = self._informed | recorded | readers_in(scene.past.ledger)
        self._scenes = {self._all: scene}

    def through(self, sets: Iterable[frozenset[str]]) -> Iterator[View]:
        distinct = dict.fromkeys(readers & self._all for readers in sets)
        for readers in dict.fromkeys((*distinct, self._all)):
            if readers not in self._scenes:
                self._scenes[readers] = seen_through(self._scenes[self._all], readers)
            yield View(self._scenes[readers], bool(readers & self._informed), readers in distinct)
