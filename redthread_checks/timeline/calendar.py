"""Dates that fall on the wrong weekday, and days that do not follow."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from redthread_checks import lexicon
from redthread_checks.timeline.moments import Date, Step
from redthread_checks.timeline.recent import Placed, place_of, recent_moments, slip, slip_of_time
from redthread_core import Finding, Scene, Source, check

#: Before this year, English dates were by another calendar.
_GREGORIAN = 1753
#: Between them these years have every calendar, and each stands for a year that is not given.
_ANY_YEAR = range(2000, 2028)
#: A date with no year is taken to be within this many days after the last one, or the same year's.
DAYS_AHEAD = 150
#: After scenes of this many words, days may well have passed without remark.
DAY_LASTS = 1200

WRONG_WEEKDAY = slip_of_time(
    "timeline_weekday",
    "A date falls on another weekday, by the calendar or by the dates before it.",
    "An invented calendar, or a year that has passed without remark.",
)
WRONG_DAY = slip_of_time(
    "timeline_sequence",
    "A day does not follow from the last one, as when the morning after Monday is Wednesday.",
    "A day that has passed without remark.",
)


def _real(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


def _days(stated: Date) -> list[date]:
    """The days that it could be."""
    years = [stated.year] if stated.year >= _GREGORIAN else _ANY_YEAR
    months = [stated.month] if stated.month else range(1, 13)
    days = filter(None, (_real(year, month, stated.day) for year in years for month in months))
    return [day for day in days if stated.weekday in (0, day.isoweekday())]


def _near(stated: Date, anchor: date) -> Iterator[date]:
    """What a date with no year may mean, near another."""
    if stated.month:
        for day in filter(None, (_real(anchor.year + n, stated.month, stated.day) for n in (0, 1))):
            if -DAYS_AHEAD < (day - anchor).days < 2 * DAYS_AHEAD:
                yield day
        return
    yield from filter(None, [_real(anchor.year, anchor.month, stated.day)])
    if stated.day < anchor.day:
        year, month = divmod(anchor.year * 12 + anchor.month, 12)
        yield from filter(None, [_real(year, month + 1, stated.day)])


def _weekdays(stated: Date, anchor: Date) -> set[int]:
    return {day.isoweekday() for known in _days(anchor) for day in _near(stated, known)}


@check(WRONG_WEEKDAY, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.weekdays"))
def weekdays(scene: Scene) -> Iterator[Finding]:
    anchors: list[tuple[Date, Placed]] = []
    year, years = 0, set[int]()
    for placed in recent_moments(scene):
        when, moment = placed.moment.when, placed.moment
        if isinstance(when, Step) and moment.now and "year" in moment.span.text.lower():
            anchors, year = [], 0
        if not isinstance(when, Date):
            continue
        years |= {when.year} if moment.now and when.year and when.month else set()
        if moment.now and when.year and when.year != year:
            anchors, year = [], when.year
        if not when.day:
            continue
        if (
            moment.source is Source.MEMORY
            and anchors
            and not when.year
            and when.month != anchors[-1][0].month
        ):
            continue
        dated = when._replace(year=when.year or year * bool(moment.now and not anchors))
        if anchors and not when.year and moment.now and _goes_back(when, anchors[-1][0]):
            anchors, year, dated = [], 0, when
        fault = _fault(when, dated, anchors) if when.weekday else None
        if fault and not when.year and not anchors[-1:] and len(years) > 1:
            continue  # it may be any of the story's years
        if (
            fault
            and not when.year
            and any(
                _days(when._replace(year=y))
                for y in years - {year}
                if when.month and y >= _GREGORIAN
            )
        ):
            continue
        if fault and placed.scene == scene.number:
            yield Finding(
                "timeline_weekday", *slip(scene, moment.span, fault[0], *map(place_of, fault[1]))
            )
        elif (
            not fault
            and when.month
            and (when.weekday or when.year)
            and when.year in (0, year or when.year)
        ):
            anchors.append((dated if dated.year >= _GREGORIAN else when, placed))


def _goes_back(when: Date, last: Date) -> bool:
    """A story that seems to go back a few days has gone on a year."""
    return when.month == last.month and when.day < last.day - 1


def _fault(
    when: Date, dated: Date, anchors: list[tuple[Date, Placed]]
) -> tuple[str, list[Placed]] | None:
    unnamed = when._replace(weekday=0)
    if dated.year >= _GREGORIAN and when.month:
        right = _days(dated._replace(weekday=0))
        if right and right[0].isoweekday() != when.weekday:
            return (
                f"{unnamed._replace(year=dated.year)} is a {Date(right[0].isoweekday())}, not a {Date(when.weekday)}.",
                [],
            )
        return None
    possible = [_weekdays(when, anchor) for anchor, _ in anchors]
    if (
        when.year
        or not possible
        or not possible[-1]
        or any(when.weekday in days for days in possible)
    ):
        return None
    right_days = " or ".join(str(Date(day)) for day in sorted(possible[-1]))
    anchor, placed = anchors[-1]
    return f"Going by {anchor}, {unnamed} is a {right_days}, not a {Date(when.weekday)}.", [placed]


def _after(today: Date, days: int) -> Date:
    weekday = today.weekday and (today.weekday - 1 + days) % 7 + 1
    if not today.day:
        return Date(weekday)
    known = _real(today.year or 2001, today.month or 1, today.day)
    then = known + timedelta(days) if known else None
    if then is None or (not today.month and then.day < today.day):
        return Date(weekday)
    return Date(weekday, then.day, today.month and then.month, today.year and then.year)


def _differ(one: Date, other: Date) -> bool:
    return any(
        ours and theirs and ours != theirs for ours, theirs in zip(one[:3], other[:3], strict=True)
    )


@check(WRONG_DAY, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.sequence"))
def sequence(scene: Scene) -> Iterator[Finding]:
    today, known, step = Date(), None, None
    for placed in recent_moments(scene):
        when, span, source, now = placed.moment
        sentence = placed.text.sentence_at(span.start)
        if (
            known
            and sum(t.word_count for t in scene.past.texts[known.scene : placed.scene - 1])
            > DAY_LASTS
        ):
            today, known = Date(), None
        if isinstance(when, Step) and (
            now or (when.days and source is Source.NARRATOR and not _looks_back(placed))
        ):
            today, step = _after(today, when.days) if when.days else Date(), placed
        elif isinstance(when, Date) and (when.weekday or when.day):
            stepped = step is not None and step.scene == placed.scene
            tied = (
                stepped
                and step is not None
                and sentence.start <= step.moment.span.start
                and span.start - step.moment.span.end < 25
            )
            stated = (
                stepped
                and now
                and known is not None
                and known.scene >= placed.scene - 1
                and when.weekday != getattr(known.moment.when, "weekday", 0)
                and bool(
                    lexicon.pattern("times.today_is").search(
                        placed.text.folded, sentence.start, span.start
                    )
                )
            )
            if (
                known
                and step
                and (tied or stated)
                and _differ(when, today)
                and placed.scene == scene.number
            ):
                message = f"Going by {known.moment.when}, this should be {today}, not {when}."
                yield Finding(
                    "timeline_sequence",
                    *slip(scene, span, message, place_of(known), place_of(step)),
                )
            if tied or (source is not Source.SPEAKER and now):
                today, known, step = _filled(when, today), placed, None


def _looks_back(placed: Placed) -> bool:
    text, span = placed.text, placed.moment.span
    sentence = text.sentence_at(span.start)
    return bool(re.search(r"\bhad\b|'d\b|\bwould\b", text.folded[sentence.start : span.start]))


def _filled(stated: Date, expected: Date) -> Date:
    """With the parts that it leaves out, if it is the day that was expected."""
    agrees = not _differ(stated, expected) and any(
        a and a == b for a, b in zip(stated[:2], expected[:2], strict=True)
    )
    return Date(*(a or b for a, b in zip(stated, expected, strict=True))) if agrees else stated
