"""Dates that fall on the wrong weekday."""

from collections.abc import Iterator

from attrs import define, field

from redthread_checks import lexicon
from redthread_checks.readers.vouching import folded
from redthread_checks.timeline.moments import Date, Placed, Step
from redthread_checks.timeline.recent import recent_moments, slip, slip_of_time
from redthread_core import Finding, Scene, Source, check

#: A date with no year is at most this many days before the last one, or twice as many after.
NEAR_DAYS = 150

WRONG_WEEKDAY = slip_of_time(
    "timeline_weekday",
    "A date does not exist, or falls on another weekday by the calendar or the dates before it.",
    "An invented calendar, or a year that has passed without remark.",
    name="Wrong weekday or date",
)


@define
class _Calendar:
    """What the story's dates have so far shown of its calendar."""

    year: int = 0
    #: Every year that it has been set in.
    years: set[int] = field(factory=set)
    #: The dates of this year that fix it, by a weekday or by the year itself.
    anchors: list[tuple[Date, Placed]] = field(factory=list)
    #: The month that the story has moved on to since the last of those, if it has.
    later_month: int = 0

    def arrive_at(self, when: Date) -> None:
        last = self.anchors[-1][0] if self.anchors else Date()
        self.years |= {when.year} if when.year and when.month else set()
        if self.anchors and 0 < when.year < self.year and not when.day:
            return  # "one night in 2010" only looks back
        if when.month and when.month != last.month:
            self.later_month = when.month
        if when.year:
            if when.year != self.year:
                self.year, self.anchors = when.year, []
        elif when.month == last.month and 0 < when.day < last.day - 1:
            self.forget()  # a story that seems to go back a few days has gone on a year

    def forget(self) -> None:
        self.year, self.anchors = 0, []

    def fault(self, when: Date, now: bool) -> tuple[str, list[Placed]] | None:
        """What is wrong with a date's weekday, and the earlier date that shows it."""
        undated, said = when._replace(weekday=0), Date(when.weekday)
        if not when.year and any(when._replace(year=y).days() for y in self.years - {self.year}):
            return None  # it may be of another of the story's years
        later = when._replace(month=self.later_month)
        if later.month and not when.month and self.fault(later, now) is None:
            return None
        alone = now and not self.anchors and len(self.years) < 2
        dated = undated._replace(year=when.year or self.year * alone)
        if dated.is_gregorian and dated.month:
            right = [Date(day.isoweekday()) for day in dated.days()]
            return (
                (f"{dated} is a {right[0]}, not a {said}.", [])
                if right and said not in right
                else None
            )
        possible = [_weekdays(when, anchor) for anchor, _ in self.anchors]
        if when.year or not possible or not possible[-1] or any(said in days for days in possible):
            return None
        anchor, placed = self.anchors[-1]
        either = " or ".join(map(str, sorted(possible[-1])))
        return f"Going by {anchor}, {undated} is a {either}, not a {said}.", [placed]

    def add(self, when: Date, placed: Placed) -> None:
        if when.month and (when.weekday or when.year) and when.year in (0, self.year or when.year):
            dated = when._replace(
                year=when.year or self.year * (placed.moment.now and not self.anchors)
            )
            self.anchors.append((dated if dated.days() else when, placed))
            self.later_month = 0


def _weekdays(stated: Date, anchor: Date) -> set[Date]:
    """Those that a date with no year may fall on, if it is near another."""
    found = set()
    for known in anchor.days():
        if stated.month:
            months = [(known.year + n, stated.month) for n in (0, 1)]
        else:
            following = (known.year + known.month // 12, known.month % 12 + 1)
            months = [(known.year, known.month), *[following] * (stated.day < known.day)]
        days = (day for year, month in months for day in Date(0, stated.day, month, year).days())
        found |= {
            Date(day.isoweekday())
            for day in days
            if -NEAR_DAYS < (day - known).days < 2 * NEAR_DAYS
        }
    return found


def _may_be_of_any_year(placed: Placed, when: Date, calendar: _Calendar) -> bool:
    sentence = folded(placed.text, placed.text.sentence_at(placed.moment.span.start))
    old = placed.moment.source is Source.MEMORY or lexicon.pattern("times.documents").search(
        sentence
    )
    other_month = any(anchor.month != when.month for anchor, _ in calendar.anchors[-1:])
    return bool(lexicon.pattern("times.another_year").search(sentence) or (old and other_month))


@check(WRONG_WEEKDAY, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.weekdays"))
def weekdays(scene: Scene) -> Iterator[Finding]:
    calendar = _Calendar()
    for placed in recent_moments(scene, lambda when: isinstance(when, Date) and when.day > 0):
        when, span, _, now = placed.moment
        if isinstance(when, Step) and now and "year" in span.text.lower():
            calendar.forget()
        if not isinstance(when, Date):
            continue
        if now:
            calendar.arrive_at(when)
        if not when.day or (not when.year and _may_be_of_any_year(placed, when, calendar)):
            continue
        fault = calendar.fault(when, now) if when.weekday else None
        if when.month and not when._replace(weekday=0).days():
            fault = f"There is no {when._replace(weekday=0)}.", []
        if fault is None:
            calendar.add(when, placed)
        elif placed.scene == scene.number:
            yield Finding(
                "timeline_weekday", *slip(scene, span, fault[0], *(p.place for p in fault[1]))
            )
