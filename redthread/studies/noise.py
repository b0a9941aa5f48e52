"""Whether two groups differ by more than replicates of one plan differ among themselves."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import compress
from statistics import fmean, stdev
from typing import Literal

from attrs import frozen

from redthread.studies.libraries import library
from redthread.studies.specimens import Specimen

#: Two or three runs understate the spread several times over.
FEWEST_REPLICATES = 4
#: The chance that any measure of a panel is called different when nothing differs.
FALSE_ALARMS = 0.05
_NO_FLOOR = "There is no measured noise floor, and so no verdict"


@frozen
class Comparison:
    difference: float
    #: The widest range within any set of replicates.
    floor: float | None = None
    #: What a difference must exceed: the floor, and the margin of a t test shared over the panel.
    bar: float | None = None

    @property
    def verdict(self) -> Literal["higher", "lower", "within noise", "no verdict"]:
        noise = self.floor if self.bar is None else self.bar
        if noise and round(abs(self.difference), 9) <= round(noise, 9):
            return "within noise"
        return "no verdict" if self.bar is None else "higher" if self.difference > 0 else "lower"


def compare(
    group: Sequence[float], other: Sequence[float], replicated: Sequence[bool], measures: int
) -> Comparison:
    """`replicated` says of each group whether it is a set of replicates; `measures`, how many
    measures are being compared at once."""
    difference = fmean(group) - fmean(other)
    sets = list(compress((group, other), replicated))
    floor = max((max(values) - min(values) for values in sets), default=None)
    # A measure that never moves shows no noise to go by, and a lone run may be a fluke.
    if not floor or len(sets) < 2:
        return Comparison(difference, floor)
    error = max(map(stdev, sets)) * (1 / len(group) + 1 / len(other)) ** 0.5
    freedom = len(group) + len(other) - 2
    return Comparison(difference, floor, max(floor, _critical(freedom, measures) * error))


@cache
def _critical(freedom: int, measures: int) -> float:
    return float(library("scipy.stats").t.ppf(1 - FALSE_ALARMS / measures / 2, freedom))


def replication(group: Sequence[Specimen], other: Sequence[Specimen]) -> tuple[list[bool], str]:
    """Whether each group is a set of replicates of their common plan, and what is lacking."""
    if len({specimen.plan for specimen in (*group, *other)}) > 1 or not group[0].plan:
        return [False, False], f"{_NO_FLOOR}: these are not all runs of one plan."
    replicated = [
        len({run.condition for run in runs}) == 1
        and len({run.seed for run in runs}) == len(runs) >= FEWEST_REPLICATES
        for runs in (group, other)
    ]
    needed = f"each group must be {FEWEST_REPLICATES} or more runs from one `replicate`."
    lacking = (
        "Only one group has a noise floor, so no difference counts"
        if any(replicated)
        else _NO_FLOOR
    )
    return replicated, "" if all(replicated) else f"{lacking}: {needed}"
