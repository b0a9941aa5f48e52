"""Hours, days and weeks that do not fit the times that they lie between."""

from collections.abc import Iterator
from datetime import date

from redthread_checks import lexicon
from redthread_checks.readers.numbers import value
from redthread_checks.readers.vouching import passage_at, source_at
from redthread_checks.timeline.moments import Date, Hour, Moment
from redthread_checks.timeline.recent import Placed, place_of, recent_moments, slip, slip_of_time
from redthread_core import Finding, Scene, Source, Span, Text, check

#: How far out a duration may be, in minutes, in days, and in days where it is given in weeks.
_LEEWAY = {"hour": 45, "day": 1, "week": 5}
_LENGTH = {"hour": 60, "day": 1, "week": 7}

WRONG_DURATION = slip_of_time(
    "timeline_duration",
    "A number of hours, days or weeks is not the time between the hours or the dates given.",
    "It is counted from a time that the text does not give.",
)


def _durations(text: Text) -> Iterator[tuple[int, str, Span]]:
    units = not text.vocabulary.isdisjoint(("hours", "days", "weeks"))
    for found in lexicon.pattern("times.durations").finditer(text.folded) if units else ():
        near = text.folded[max(0, found.start() - 30) : found.end() + 20]
        told = source_at(text, found.start()) in (Source.NARRATOR, Source.SPEAKER)
        if told and lexicon.pattern("times.running").search(near):
            unit = found["unit"]
            length = (
                value(found["count"]) * _LENGTH[unit] + bool(found["half"]) * _LENGTH[unit] // 2
            )
            yield length, unit, text.span(*found.span())


def _between(first: Moment, last: Moment) -> int | None:
    one, other = first.when, last.when
    if isinstance(one, Hour) and isinstance(other, Hour):
        return (other.minutes - one.minutes) % (1440 if one.whole_day and other.whole_day else 720)
    if not (isinstance(one, Date) and isinstance(other, Date)):
        return None
    try:
        return (
            date(2001, other.month or one.month, other.day) - date(2001, one.month, one.day)
        ).days % 365
    except ValueError:
        return None


def _is_measured_in(unit: str, moment: Moment) -> bool:
    when = moment.when
    return (
        isinstance(when, Hour) and when.exact
        if unit == "hour"
        else isinstance(when, Date) and when.day > 0
    )


@check(WRONG_DURATION, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.durations"))
def durations(scene: Scene) -> Iterator[Finding]:
    for length, unit, span in _durations(scene.text):
        passage = passage_at(scene.text, span.start)
        times = [
            p
            for p in recent_moments(scene)
            if _is_measured_in(unit, p.moment)
            and (p.scene < scene.number or p.moment.span.start < passage.end)
        ]
        reach = passage if unit == "hour" else scene.text.sentence_at(span.start)
        here = [p for p in times if p.scene == scene.number and p.moment.span.overlaps(reach)]
        gaps = [
            (gap, first, last)
            for last in here
            for first in times[: times.index(last)]
            if (gap := _between(first.moment, last.moment))
        ]
        if not gaps or any(abs(gap - length) <= _LEEWAY[unit] for gap, _, _ in gaps):
            continue
        if found := _start(gaps, here, unit, length, scene.number):
            gap, first, last = found
            said = f"{gap / _LENGTH[unit]:.1f}".removesuffix(".0")
            message = f"From {first.moment.when} to {last.moment.when} is {said} {unit}s, not {span.text.lower()}."
            yield Finding(
                "timeline_duration", *slip(scene, span, message, place_of(first), place_of(last))
            )


def _start(
    gaps: list[tuple[int, Placed, Placed]], here: list[Placed], unit: str, length: int, scene: int
) -> tuple[int, Placed, Placed] | None:
    """The time that the duration seems to be counted from."""
    together = [gap for gap in gaps if gap[1] in here and (unit != "hour" or gap[0] < 10 * 60)]
    stated = [gap for gap in gaps if gap[1].moment.now]
    if unit == "hour":
        stated = [
            gap for gap in stated[-1:] if gap[1].scene >= scene - 1 and length / 3 < gap[0] < length
        ]
    else:
        stated = [gap for gap in (*stated[:1], *stated[-1:]) if length / 2 < gap[0] < length * 2]
    return next(iter(together[-1:] or stated), None)
