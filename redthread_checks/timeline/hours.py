"""Light that does not suit the hour, and clocks that go back."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from redthread_checks import lexicon
from redthread_checks.continuity.nearby import recent_texts
from redthread_checks.cues import matches
from redthread_checks.timeline.moments import NIGHT, Hour, Placed, names
from redthread_checks.timeline.parsing import is_here_and_now, moments
from redthread_checks.timeline.recent import slip, slip_of_time
from redthread_core import Finding, Scene, Span, Text, check

#: An hour that was stated holds for this many characters, and a mere "that night" for a third.
HOUR_LASTS = 3000
#: A clock that seems to have gone back by more than this many minutes has gone on round.
BACKWARDS = 150

WRONG_LIGHT = slip_of_time(
    "timeline_daylight",
    "The sun shines at night, or the stars by day.",
    "Hours that have passed without remark, or the far north.",
    name="Day and night confused",
)
WRONG_HOUR = slip_of_time(
    "timeline_clock",
    "The clock goes backwards.",
    "A clock that is wrong, or a scene that goes back over the same hours.",
    name="Clock goes backwards",
)


def _hours_now(number: int, text: Text) -> list[tuple[Hour, Placed]]:
    stated = (moment for moment in text.derive(moments) if moment.now)
    return [(m.when, Placed(number, text, m)) for m in stated if isinstance(m.when, Hour)]


def _seen(
    text: Text, sight: str, start: int = 0, end: int | None = None
) -> Iterator[re.Match[str]]:
    found = lexicon.pattern(f"times.{sight}").finditer(
        text.folded_narration, start, end or len(text.raw)
    )
    return (match for match in found if is_here_and_now(text, text.span(*match.span())))


def _lasts_until(text: Text, hour: Hour, stated: Span, later: list[int]) -> int:
    """Until another hour is given, or anything shows that time has moved on."""
    lasts = HOUR_LASTS if hour.exact else HOUR_LASTS // 3
    following = bisect_right(later, stated.end)
    end = min(len(text.raw), stated.end + lasts, *later[following : following + 1])
    sentence = text.sentence_at(stated.end - 1)
    passing = lexicon.pattern("times.hours_pass").search(text.folded_narration, sentence.end, end)
    return text.sentence_at(passing.start()).start if passing else end


def _is_between(hour: Hour, part_of_day: str) -> bool:
    first, last = lexicon.table("times")["parts_of_day"][part_of_day]
    return bool((hour.minutes / 60 - first) % 24 <= (last - first) % 24)


def _clashing_light(text: Text, hour: Hour, start: int, end: int) -> Iterator[re.Match[str]]:
    # The sentence that seems to move time on may do so only by naming the wrong part of the day.
    beyond = text.sentence_at(end).end
    evening = hour.minutes > 12 * 60 or hour.minutes < 60
    late_sun = evening and lexicon.pattern("times.light_nights").search(
        text.folded, max(0, start - HOUR_LASTS), beyond
    )
    if (hour.dark or _is_between(hour, "dark")) and not late_sun:
        yield from _seen(text, "sun" if hour.exact else "sun_felt", start, end)
    if _is_between(hour, "light"):
        yield from _seen(text, "stars", start, end)
    if _is_between(hour, "far_from_sunset"):
        yield from _seen(text, "sunset", start, beyond)
    if not _is_between(hour, "noon"):
        yield from _seen(text, "high_sun", start, end)
    yield from (
        m for m in _seen(text, "timed_sun", start, beyond) if not _is_between(hour, m["part"])
    )


@check(WRONG_LIGHT, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.daylight"))
def daylight(scene: Scene) -> Iterator[Finding]:
    text, reported = scene.text, set()
    stated = [(hour, placed.moment.span) for hour, placed in _hours_now(scene.number, text)]
    starts = [span.start for _, span in stated]
    lit = text.vocabulary.intersection(names("night_lights"))
    # Stars say that it is night as well as a clock does.
    stars = (text.span(*m.span()) for m in matches(text, "times.stars", lit, text.folded_narration))
    starlit = [(NIGHT, span) for span in stars if is_here_and_now(text, span)]
    for hour, span in (one for one in (*stated, *starlit) if one[0].whole_day):
        wrong = next(
            _clashing_light(text, hour, span.end, _lasts_until(text, hour, span, starts)), None
        )
        if wrong and (sentence := text.sentence_at(wrong.start())) not in reported:
            reported.add(sentence)
            message = f"The time is {hour}, and the light here does not suit it."
            yield Finding(
                "timeline_daylight",
                *slip(scene, text.span(*wrong.span()), message, (scene.number, text, span)),
            )
    if dark := next(matches(text, "times.no_moon", lit, text.folded_narration), None):
        span = text.span(*dark.span())
        end = _lasts_until(text, Hour(0, True), span, starts)
        if moon := next(_seen(text, "moon", span.end, end), None):
            seen, denied = text.span(*moon.span()), (scene.number, text, span)
            yield Finding("timeline_daylight", *slip(scene, seen, "There was no moon.", denied))


@check(WRONG_HOUR, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.clocks"))
def clocks(scene: Scene) -> Iterator[Finding]:
    hours = (one for text in recent_texts(scene)[-2:] for one in _hours_now(*text) if one[0].exact)
    for (before, first), (hour, last) in pairwise(hours):
        day = 1440 if before.whole_day and hour.whole_day else 720
        back = last.scene == scene.number and 0 < (before.minutes - hour.minutes) % day <= BACKWARDS
        # "At two" and "at half past two" may be different people's doings, but a clock is read now.
        read = back and any(
            lexicon.pattern("times.read_off").search(one.lead) for one in (first, last)
        )
        if read and _is_same_day(first, last):
            message = f"It is {hour} here, but it was {before} before."
            yield Finding("timeline_clock", *slip(scene, last.moment.span, message, first.place))


def _is_same_day(first: Placed, last: Placed) -> bool:
    start = first.text.sentence_at(first.moment.span.start).end
    end = last.text.sentence_at(last.moment.span.start).end
    between = last.text.folded_narration[start:end]
    if first.scene != last.scene:
        between = f"{first.text.folded_narration[start:]} {last.text.folded_narration[:end]}"
    return 0 < len(between) <= HOUR_LASTS and not lexicon.pattern("times.another_day").search(
        between
    )
