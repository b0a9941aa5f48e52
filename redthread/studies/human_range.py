"""What published novels score, over a stretch of the same length."""

from __future__ import annotations

from itertools import pairwise
from math import log

from redthread.resources import data
from redthread.studies.panel import Measure

#: The table is stretched this far past its ends for a measure that accumulates.
TOLERANCE = 1.15


def human_range(measure: Measure, words: int) -> tuple[float, float] | None:
    table = data("human_ranges")
    rows = list(zip(table["lengths"], table["ranges"][measure.name], strict=True))
    shortest, longest = rows[0][0], rows[-1][0]
    if words < shortest / TOLERANCE or (measure.so_far and words > longest * TOLERANCE):
        return None
    words = min(max(words, shortest), longest)
    (start, below), (end, above) = next(pair for pair in pairwise(rows) if words <= pair[1][0])
    along = log(words / start) / log(end / start)
    low, high = (a + (b - a) * along for a, b in zip(below, above, strict=True))
    return low, high
