"""Weather that does not suit the month, and light that does not suit the hour."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain, pairwise

from redthread_checks import lexicon
from redthread_checks.caching import for_the_same_object
from redthread_checks.continuity.nearby import recent_texts
from redthread_checks.readers.vouching import source_at
from redthread_checks.timeline.moments import Date, Hour, Moment, Step, moments, names
from redthread_checks.timeline.recent import (
    Placed,
    place_of,
    recent_moments,
    slip,
    slip_of_time,
)
from redthread_core import Finding, Scene, Source, Span, Text, check, words_in

#: Unless the book says so again, it is the same month for this many words.
MONTH_LASTS = 2500
#: An hour that was stated says what the sky is like for this many characters.
HOUR_LASTS = 3000
#: A book with this many southern words in 10,000 has its seasons the other way round. With fewer, it may.
SOUTHERN = 10
#: In minutes after midnight: when it is surely dark, and when it is surely light.
_DARK_FROM, _DARK_UNTIL, _LIGHT_FROM, _LIGHT_UNTIL = 22 * 60, 3 * 60 + 30, 9 * 60, 15 * 60 + 30
_NOON = 13 * 60
_PARTS_OF_DAY = {
    "morning": (3, 12),
    "noon": (10, 14),
    "midday": (10, 14),
    "afternoon": (11, 19),
    "evening": (15, 23),
}

OUT_OF_SEASON = slip_of_time(
    "timeline_season",
    "The weather or the countryside belongs to another time of year than the last date given.",
    "Months that have passed without remark, a hothouse, or a far country.",
)
WRONG_LIGHT = slip_of_time(
    "timeline_daylight",
    "The sun shines at night, or the stars by day.",
    "Hours that have passed without remark, or the far north.",
)
WRONG_HOUR = slip_of_time(
    "timeline_clock",
    "The clock goes backwards within a scene, or the time between two hours is given wrongly.",
    "A clock that is wrong, or a scene that goes back over the same hours.",
)


def _is_plainly_told(text: Text, span: Span) -> bool:
    lead = text.folded[text.sentence_at(span.start).start : span.start]
    return source_at(text, span.start) is Source.NARRATOR and not lexicon.pattern(
        "times.not_here"
    ).search(lead)


@cache
def _sign_words() -> frozenset[str]:
    return frozenset(
        word for sign in lexicon.table("times")["sign"] for word in sign["words"].split()
    )


def _signs_of_season(text: Text) -> list[tuple[Span, list[int], bool]]:
    """Each with the months that it suits, and whether it is so only in the north."""
    table, found = lexicon.table("times"), []
    cued = not text.vocabulary.isdisjoint((*names("months"), *table["seasons"]))
    for match in (
        lexicon.pattern("times.timed_weather").finditer(text.folded_narration) if cued else ()
    ):
        if match["season"] or text.raw[match.start()].isupper():
            middle = table["seasons"].get(match["season"]) or [
                names("months").index(match["month"]) + 1
            ]
            months = [(month + near - 1) % 12 + 1 for month in middle for near in (-1, 0, 1)]
            found.append((text.span(*match.span()), months, bool(match["season"])))
    for word in sorted(_sign_words() & text.vocabulary):
        for span in text.find(rf"{word}\b", text.folded_narration):
            near = set(
                words_in(
                    text.raw[
                        max(text.sentence_at(span.start).start, span.start - 40) : min(
                            span.end + 50, text.sentence_at(span.start).end
                        )
                    ]
                )
            )
            for sign in table["sign"]:
                if word in sign["words"].split() and not near.isdisjoint(sign["with"].split()):
                    found.append((span, sign["months"], True))
    return sorted(
        (one for one in found if _is_plainly_told(text, one[0])), key=lambda one: one[0].start
    )


def _is_same_season(leap: Span, dated: Placed | None) -> bool:
    """As with "that summer", said in July."""
    seasons = lexicon.table("times")["seasons"]
    months = (month for word in words_in(leap.text) for month in seasons.get(word, ()))
    return (
        dated is not None
        and getattr(dated.moment.when, "month", 0) in months
        and "next" not in leap.text
    )


def _month_at(scene: Scene, offset: int) -> Placed | None:
    month = None
    for placed in recent_moments(scene):
        when, span, _, now = placed.moment
        if placed.scene == scene.number and span.end > offset:
            break
        if now and isinstance(when, Date) and when.month:
            month = placed
        elif now and isinstance(when, Step) and when.long and not _is_same_season(span, month):
            month = None
    return month


@check(OUT_OF_SEASON, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.seasons"))
def seasons(scene: Scene) -> Iterator[Finding]:
    for span, months, northern in scene.text.derive(_signs_of_season):
        dated = _month_at(scene, span.start)
        if dated is None or not isinstance(when := dated.moment.when, Date):
            continue
        south = northern * _southern_words(
            scene.book or tuple(text for _, text in recent_texts(scene))
        )
        opposite = (when.month + 5) % 12 + 1 in months
        if opposite if south >= SOUTHERN else when.month in months or (south >= 1 and opposite):
            continue
        following = _next_month(scene, span)
        stays = following is not None and (following - when.month) % 12 <= 1
        # The weather is one of the ways in which a new scene says that time has passed.
        opens = span.start < scene.text.paragraphs[0].end
        if (
            stays
            or (
                dated.scene == scene.number
                and span.start - dated.moment.span.start < 3 * MONTH_LASTS
            )
            or not (opens or following or _was_far(scene, dated))
        ):
            message = f"This belongs to another season, and it is {Date(month=when.month)}."
            yield Finding("timeline_season", *slip(scene, span, message, place_of(dated)))
            return


def _was_far(scene: Scene, dated: Placed) -> bool:
    between = scene.past.texts[dated.scene - 1 : scene.number - 1]
    return dated.scene == scene.number or sum(text.word_count for text in between) > MONTH_LASTS


@for_the_same_object
def _southern_words(texts: tuple[Text, ...]) -> float:
    """In 10,000 words."""
    southern = frozenset(names("southern"))
    found = sum(text.words.count(word) for text in texts for word in text.vocabulary & southern)
    return 10_000 * found / sum(text.word_count for text in texts)


def _next_month(scene: Scene, span: Span) -> int | None:
    """The next that the story says it has got to, if that is soon."""
    here = (m for m in scene.text.derive(moments) if m.span.start > span.end)
    later = (m for text in scene.book[scene.number :][:3] for m in text.derive(moments))
    dates = (m.when for m in chain(here, later) if m.now and isinstance(m.when, Date))
    return next((date.month for date in dates if date.month), None)


def _hours_now(text: Text) -> list[tuple[Hour, Moment]]:
    return [(m.when, m) for m in text.derive(moments) if m.now and isinstance(m.when, Hour)]


def _while_it_lasts(text: Text, moment: Moment) -> tuple[int, int]:
    """From a stated hour until anything shows that time has moved on."""
    start = moment.span.end
    end = min(
        (m.span.start for _, m in _hours_now(text) if m.span.start > start), default=len(text.raw)
    )
    passing = lexicon.pattern("times.hours_pass").search(
        text.folded_narration, text.sentence_at(start - 1).end, end
    )
    lasts = HOUR_LASTS // (1 if isinstance(moment.when, Hour) and moment.when.exact else 3)
    return start, min(
        end, start + lasts, text.sentence_at(passing.start()).start if passing else end
    )


def _clashing_light(text: Text, hour: Hour, start: int, end: int) -> Iterator[re.Match[str]]:
    def seen(name: str, beyond: int = 0) -> Iterator[re.Match[str]]:
        return lexicon.pattern(f"times.{name}").finditer(text.folded_narration, start, end + beyond)

    # The sentence that ends the hour's term may do so only by naming the wrong part of the day.
    sentence = len(text.sentence_at(end).text) if end < len(text.raw) else 0
    if hour.dark or not _DARK_UNTIL < hour.minutes < _DARK_FROM:
        yield from seen("sun" if hour.exact else "sun_felt")
    if _LIGHT_FROM <= hour.minutes <= _LIGHT_UNTIL:
        yield from seen("stars")
    if not _NOON < hour.minutes < _DARK_FROM:
        yield from seen("sunset", sentence)
    for found in seen("timed_sun", sentence):
        first, last = _PARTS_OF_DAY[found["part"]]
        if found["part"] != "morning" and not first <= hour.minutes / 60 <= last:
            yield found


def _night_skies(text: Text) -> Iterator[tuple[Hour, Moment]]:
    """Stars say that it is night as well as a clock does."""
    cued = not text.vocabulary.isdisjoint(("stars", "moon", "moonlight", "starlight", "moonlit"))
    for found in lexicon.pattern("times.stars").finditer(text.folded_narration) if cued else ():
        if _is_plainly_told(text, span := text.span(*found.span())):
            night = Hour(_DARK_FROM, True, exact=False)
            yield night, Moment(night, span, Source.NARRATOR, True)


@check(WRONG_LIGHT, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.daylight"))
def daylight(scene: Scene) -> Iterator[Finding]:
    text, reported = scene.text, set()
    for hour, moment in (*_hours_now(text), *_night_skies(text)):
        clashing = (
            _clashing_light(text, hour, *_while_it_lasts(text, moment)) if hour.whole_day else ()
        )
        spans = (text.span(*found.span()) for found in clashing)
        wrong = next((span for span in spans if _is_plainly_told(text, span)), None)
        if wrong and (sentence := text.sentence_at(wrong.start)) not in reported:
            reported.add(sentence)
            message = f"The light here does not suit the time, which is {hour}".rstrip(".") + "."
            yield Finding(
                "timeline_daylight", *slip(scene, wrong, message, (scene.number, text, moment.span))
            )
    dark = (
        lexicon.pattern("times.no_moon").search(text.folded_narration)
        if "moon" in text.folded
        else None
    )
    if dark:
        moment = Moment(Hour(0, True), text.span(*dark.span()), Source.NARRATOR, True)
        lit = lexicon.pattern("times.moon").search(
            text.folded_narration, *_while_it_lasts(text, moment)
        )
        if lit and _is_plainly_told(text, span := text.span(*lit.span())):
            yield Finding(
                "timeline_daylight",
                *slip(scene, span, "There was no moon.", (scene.number, text, moment.span)),
            )


#: A clock that seems to have gone back by more than this many minutes has gone on round.
BACKWARDS = 150


@check(WRONG_HOUR, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.clocks"))
def clocks(scene: Scene) -> Iterator[Finding]:
    texts = recent_texts(scene)[-2:]
    hours = [
        (hour, Placed(n, text, moment))
        for n, text in texts
        for hour, moment in _hours_now(text)
        if hour.exact
    ]
    for (before, first), (hour, last) in pairwise(hours):
        day = 1440 if before.whole_day and hour.whole_day else 720
        if last.scene < scene.number or not 0 < (before.minutes - hour.minutes) % day <= BACKWARDS:
            continue
        if not any(
            lexicon.pattern("times.read_off").search(
                p.text.folded, max(0, p.moment.span.start - 30), p.moment.span.start
            )
            for p in (first, last)
        ):
            continue  # "at two" and "at half past two" may be different people's doings
        start = first.text.sentence_at(first.moment.span.start).end
        sentence = scene.text.sentence_at(last.moment.span.start)
        parts = [first.text.folded_narration[start:], scene.text.folded_narration[: sentence.end]]
        between = (
            scene.text.folded_narration[start : sentence.end]
            if first.scene == last.scene
            else " ".join(parts)
        )
        if 0 < len(between) <= HOUR_LASTS and not lexicon.pattern("times.another_day").search(
            between
        ):
            message = f"It is {hour} here, but it was {before} before."
            yield Finding(
                "timeline_clock", *slip(scene, last.moment.span, message, place_of(first))
            )
