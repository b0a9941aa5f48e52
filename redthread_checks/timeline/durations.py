"""Hours, days and weeks that do not fit the times that they lie between."""

from collections.abc import Iterator
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.cues import matches
from redthread_checks.readers.numbers import value
from redthread_checks.readers.vouching import passage_at, source_at
from redthread_checks.timeline.moments import Date, Hour, Placed
from redthread_checks.timeline.recent import recent_moments, slip, slip_of_time
from redthread_core import Finding, Scene, Source, Span, Text, check

#: How far out a duration may be, in minutes, in days, and in days where it is given in weeks.
_LEEWAY = {"hour": 45, "day": 1, "week": 5}
_LENGTH = {"hour": 60, "day": 1, "week": 7}

WRONG_DURATION = slip_of_time(
    "timeline_duration",
    "A number of hours, days or weeks is not the time between the hours or the dates given.",
    "It is counted from a time that the text does not give.",
    name="Wrong length of time",
)


class Gap(NamedTuple):
    """The time between two stated times, in minutes or in days."""

    length: int
    first: Placed
    last: Placed


def _durations(text: Text) -> Iterator[tuple[int, str, Span]]:
    for found in matches(text, "times.durations", {"hours", "days", "weeks"}):
        near = text.folded[max(0, found.start() - 30) : found.end() + 20]
        running = lexicon.pattern("times.running").search(near)
        if running and source_at(text, found.start()) in (Source.NARRATOR, Source.SPEAKER):
            length = (value(found["count"]) + 0.5 * bool(found["half"])) * _LENGTH[found["unit"]]
            yield int(length), found["unit"], text.span(*found.span())


def _gap(first: Placed, last: Placed, unit: str) -> Gap | None:
    one, other, length = first.moment.when, last.moment.when, 0
    if unit == "hour" and isinstance(one, Hour) and isinstance(other, Hour):
        day = 1440 if one.whole_day and other.whole_day else 720
        length = (other.minutes - one.minutes) % day if one.exact and other.exact else 0
    elif unit != "hour" and isinstance(one, Date) and isinstance(other, Date) and one.month:
        start, end = (Date(0, d.day, d.month or one.month, 2001).days() for d in (one, other))
        length = (end[0] - start[0]).days % 365 if start and end else 0
    return Gap(length, first, last) if length else None


@check(WRONG_DURATION, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.durations"))
def durations(scene: Scene) -> Iterator[Finding]:
    text, times = scene.text, list[Placed]()
    for length, unit, span in _durations(text):
        times = times or list(recent_moments(scene))
        reach = passage_at(text, span.start) if unit == "hour" else text.sentence_at(span.start)
        here = [
            at
            for at, p in enumerate(times)
            if p.scene == scene.number and p.moment.span.overlaps(reach)
        ]
        pairs = ((first, times[at]) for at in here for first in times[:at])
        gaps = list(filter(None, (_gap(first, last, unit) for first, last in pairs)))
        if any(abs(gap.length - length) <= _LEEWAY[unit] for gap in gaps):
            continue
        if gap := _meant(gaps, reach, unit, length):
            said = f"{gap.length / _LENGTH[unit]:.1f}".removesuffix(".0")
            ends = f"From {gap.first.moment.when} to {gap.last.moment.when}"
            message = f"{ends} is {said} {unit}s, not {span.text.lower()}."
            yield Finding(
                "timeline_duration", *slip(scene, span, message, gap.first.place, gap.last.place)
            )


def _meant(gaps: list[Gap], reach: Span, unit: str, length: int) -> Gap | None:
    """The gap that a duration seems to be of: one beside it, or one since the story's last time."""
    beside = [
        g for g in gaps if g.first.scene == g.last.scene and g.first.moment.span.overlaps(reach)
    ]
    since = [gap for gap in gaps if gap.first.moment.now]
    if unit == "hour":
        beside = [gap for gap in beside if gap.length < 10 * 60]
        since = [
            g
            for g in since[-1:]
            if g.last.scene - g.first.scene <= 1 and length / 3 < g.length < length
        ]
    else:
        since = [gap for gap in (*since[:1], *since[-1:]) if length / 2 < gap.length < length * 2]
    return next(iter(beside[-1:] or since), None)
