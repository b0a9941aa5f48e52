"""The panel for a group of books, and for two groups side by side."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from attrs import frozen

from redthread.studies.human_range import human_range
from redthread.studies.intervals import Estimate, of_books
from redthread.studies.noise import Comparison, compare
from redthread.studies.panel import Measure, Prose, panel
from redthread.studies.specimens import Specimen

Range = tuple[float, float]


@frozen
class Reading:
    measure: Measure
    #: One for each book; empty unless all could be measured.
    values: tuple[float, ...]
    estimate: Estimate | None
    quarters: tuple[list[float], ...]
    human: Range | None
    human_by_quarter: tuple[Range | None, ...]

    @property
    def mean_quarters(self) -> list[float]:
        return [fmean(values) for values in zip(*self.quarters, strict=False)]


def read_panel(group: Sequence[Specimen]) -> list[Reading]:
    books = [Prose(specimen.scenes) for specimen in group]
    english = all(specimen.language.startswith("en") for specimen in group)
    words = round(fmean(specimen.words for specimen in group))
    readings = []
    for measure in panel().values():
        found = [measure.value(book) for book in books if english or not measure.english_only]
        values = () if None in found else tuple(value for value in found if value is not None)
        estimate = (
            None if not values else of_books(values) if values[1:] else measure.estimate(books[0])
        )
        human = tuple(
            human_range(measure, words * n // 4) if english else None for n in range(1, 5)
        )
        quarters = tuple(measure.quarters(book) for book in books)
        readings.append(Reading(measure, values, estimate, quarters, human[-1], human))
    return readings


def compare_panels(
    group: Sequence[Reading], other: Sequence[Reading], replicated: Sequence[bool]
) -> dict[str, Comparison]:
    return {
        ours.measure.name: compare(ours.values, theirs.values, replicated, len(group))
        for ours, theirs in zip(group, other, strict=True)
        if ours.values and theirs.values
    }
