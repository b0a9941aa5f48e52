"""The dates, steps and hours that a story gives."""

from __future__ import annotations

from contextlib import suppress
from datetime import date, timedelta
from functools import cache
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_core import Source, Span, Text


class Date(NamedTuple):
    """Any part may be missing. Monday is 1."""

    weekday: int = 0
    day: int = 0
    month: int = 0
    year: int = 0

    def __str__(self) -> str:
        weekday = self.weekday and names("weekdays")[self.weekday - 1].title()
        month = self.month and names("months")[self.month - 1].title()
        day = self.day and (str(self.day) if month else f"the {ordinal(self.day)}")
        return " ".join(map(str, filter(None, (weekday, day, month, self.year))))

    @property
    def is_gregorian(self) -> bool:
        """Before 1753, English dates were by another calendar."""
        return self.year >= 1753

    def days(self) -> list[date]:
        """The days that it could be. Any 28 years have every calendar, and stand for no year."""
        found = []
        for year in [self.year] if self.is_gregorian else range(2000, 2028):
            for month in [self.month] if self.month else range(1, 13):
                with suppress(ValueError):
                    found.append(date(year, month, self.day))
        return [day for day in found if self.weekday in (0, day.isoweekday())]

    def after(self, days: int) -> Date:
        weekday = self.weekday and (self.weekday - 1 + days) % 7 + 1
        known = Date(0, self.day, self.month or 1, self.year if self.is_gregorian else 2001).days()
        then = known[0] + timedelta(days) if known else None
        if then is None or (not self.month and then.day < self.day):
            return Date(weekday)
        return Date(weekday, then.day, self.month and then.month, self.is_gregorian * then.year)

    def differs_from(self, other: Date) -> bool:
        pairs = zip(self[:3], other[:3], strict=True)
        return any(ours and theirs and ours != theirs for ours, theirs in pairs)


class Step(NamedTuple):
    """So many days on; None where the text does not say how many."""

    days: int | None
    #: Whether it may be into another season.
    long: bool = False


class Hour(NamedTuple):
    #: After midnight, or after twelve where it is not known which half of the day is meant.
    minutes: int
    whole_day: bool
    exact: bool = True
    #: The text calls it night, however early it is.
    dark: bool = False

    def __str__(self) -> str:
        if not self.exact:
            return "night"
        hour, minutes = divmod(self.minutes, 60)
        if self.whole_day and not self.minutes % 720:
            return "noon" if hour else "midnight"
        half = (" a.m.", " p.m.")[hour >= 12] * self.whole_day
        return f"{hour % 12 or 12}:{minutes:02}{half}"


NIGHT = Hour(23 * 60, whole_day=True, exact=False)


class Moment(NamedTuple):
    when: Date | Step | Hour
    span: Span
    source: Source
    #: Whether it is where the story has got to, and not a time that is only spoken of.
    now: bool


#: A scene's number, its text, and some words of it.
Place = tuple[int, Text, Span]


class Placed(NamedTuple):
    scene: int
    text: Text
    moment: Moment

    @property
    def place(self) -> Place:
        return self.scene, self.text, self.moment.span

    @property
    def lead(self) -> str:
        return lead_of(self.text, self.moment.span)


def lead_of(text: Text, span: Span) -> str:
    """What comes before a span in its sentence, in lower case."""
    return text.folded[max(text.sentence_at(span.start).start, span.start - 200) : span.start]


@cache
def names(sort: str) -> list[str]:
    listed: str = lexicon.table("times")[sort]
    return listed.split()


def ordinal(number: int) -> str:
    ending = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
