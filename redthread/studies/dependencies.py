"""Which scenes build on which. Only what the plan declares counts: overlap of words misleads."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from attrs import frozen

from redthread_core import InputError, Plan


@frozen
class Graph:
    #: For each scene's number, the earlier scenes that it builds on.
    needs: Mapping[int, frozenset[int]]

    @cached_property
    def edges(self) -> list[tuple[int, int]]:
        return [(scene, earlier) for scene, all_ in self.needs.items() for earlier in sorted(all_)]

    @cached_property
    def orphans(self) -> list[int]:
        """The scenes, other than the last, on which nothing builds."""
        return sorted(set(range(1, len(self.needs))) - {earlier for _, earlier in self.edges})

    @cached_property
    def reach(self) -> list[int]:
        """The scenes on which the ending builds, directly or not."""
        needed = {len(self.needs)}
        for scene in reversed(range(1, len(self.needs) + 1)):
            needed |= self.needs[scene] if scene in needed else set()
        return sorted(needed)[:-1]


def graph_of(plan: Plan) -> Graph:
    """A scene builds on those in its `depends`, and on those that reach the states it requires."""
    needs = {}
    for number, spec in enumerate(plan.scenes, 1):
        if bad := [name for name in spec.depends if plan.numbers.get(name, number) >= number]:
            raise InputError(
                f"scene {number} depends on {bad[0]!r}, which is not an earlier scene. Run `audit "
                "--fix`."
            )
        turning = (
            at
            for transition in spec.transitions
            for thread, needed in transition.requires.items()
            for at, state in plan.turns(plan.story.thread(thread))
            if state == needed and at < number
        )
        needs[number] = frozenset((*(plan.numbers[name] for name in spec.depends), *turning))
    if not any(needs.values()):
        raise InputError(
            "no scene of this plan declares `depends` or `requires`, so there is no graph to study."
        )
    return Graph(needs)
