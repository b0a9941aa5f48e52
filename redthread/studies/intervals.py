"""95% intervals."""

from __future__ import annotations

import random
from collections.abc import Sequence
from statistics import fmean, quantiles, stdev

from attrs import frozen

from redthread.studies.libraries import library

RESAMPLES = 1000
#: A bootstrap over fewer parts than this says more about the parts than about the book.
FEWEST_PARTS = 4


@frozen
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        ends = (
            ""
            if self.low is None or self.high is None
            else f" ({figure(self.low)} to {figure(self.high)})"
        )
        return figure(self.value) + ends


def figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def of_parts(parts: Sequence[tuple[float, float]]) -> Estimate:
    """A ratio over the parts of one book, each a count and what it is counted out of."""

    def ratio(chosen: Sequence[tuple[float, float]]) -> float:
        return sum(count for count, _ in chosen) / (sum(total for _, total in chosen) or 1)

    if len(parts) < FEWEST_PARTS:
        return Estimate(ratio(parts))
    dice = random.Random(0)
    cuts = quantiles((ratio(dice.choices(parts, k=len(parts))) for _ in range(RESAMPLES)), n=40)
    return Estimate(ratio(parts), cuts[0], cuts[-1])


def of_books(values: Sequence[float]) -> Estimate:
    """The mean over several books, by Student's t."""
    mean, count = fmean(values), len(values)
    reach = library("scipy.stats").t.ppf(0.975, count - 1) * stdev(values) / count**0.5
    return Estimate(mean, max(0.0, float(mean - reach)), float(mean + reach))


def of_contests(wins: int, losses: int) -> Estimate | None:
    """The share won of those that were decided, by the exact binomial method."""
    if not wins + losses:
        return None
    ends = library("scipy.stats").binomtest(wins, wins + losses).proportion_ci()
    return Estimate(wins / (wins + losses), float(ends.low), float(ends.high))
