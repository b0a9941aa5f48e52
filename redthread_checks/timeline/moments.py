"""Every date, step and hour that a scene states."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import compress, count
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.readers.numbers import value
from redthread_checks.readers.vouching import folded, source_at
from redthread_core import Source, Span, Text

_DAYS_IN = {"day": 1, "night": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
#: Later in its sentence than this, "for three weeks" is seldom the story moving on.
LEAP_WITHIN = 40
_NIGHT = 23 * 60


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


class Moment(NamedTuple):
    when: Date | Step | Hour
    span: Span
    source: Source
    #: Whether it is where the story has got to, and not a time that is only spoken of.
    now: bool


@cache
def names(sort: str) -> list[str]:
    listed: str = lexicon.table("times")[sort]
    return listed.split()


def ordinal(number: int) -> str:
    ending = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


@cache
def _cues() -> frozenset[str]:
    ordinals = lexicon.table("numbers")["ordinals"]
    return frozenset((*names("weekdays"), *names("months"), *names("cues"), *ordinals))


def moments(text: Text) -> list[Moment]:
    """In the order of the text. Use it through `text.derive`."""
    present = {word for word in text.vocabulary if word in _cues() or word[0].isdigit()}
    places = compress(count(), map(present.__contains__, text.words))
    sentences = dict.fromkeys(text.sentence_at(text.word_starts[at]) for at in places)
    found = (moment for sentence in sentences for moment in _in_sentence(text, sentence))
    return list(_with_halves(sorted(found, key=lambda moment: moment.span.start)))


def _with_halves(found: list[Moment]) -> Iterator[Moment]:
    """After "two in the morning", "three" is in the morning too."""
    last = None
    for moment in found:
        when = moment.when
        if isinstance(when, Hour) and moment.now and when.exact:
            on = (when.minutes - last.minutes) % 720 if last and not when.whole_day else 720
            last = (
                Hour((last.minutes + on) % 1440, True)
                if last and on <= 180
                else when
                if when.whole_day
                else None
            )
            moment = moment._replace(when=last if last and not when.whole_day else when)
        elif isinstance(when, Step):
            last = None
        yield moment


def _in_sentence(text: Text, sentence: Span) -> Iterator[Moment]:
    words = folded(text, sentence)
    read = (*_dates(sentence.text, words), *_steps(words), *_hours(words))
    for when, match in read:
        start, end = (sentence.start + offset for offset in match.span())
        if source := source_at(text, start):
            if (
                isinstance(when, Step)
                and not when.days
                and match.start() > LEAP_WITHIN
                and re.match("for|in|over|during|after|that|by|until|all|one|into|next", match[0])
            ):
                continue
            # A narrator who looks back over the whole story still gives its dates.
            whole = isinstance(when, Date) and all(when[:3])
            now = (whole or source is not Source.MEMORY) and _is_now(
                when, words, match.start(), source
            )
            yield Moment(when, text.span(start, end), source, now and source is not Source.DREAM)


def _is_now(when: Date | Step | Hour, words: str, at: int, source: Source) -> bool:
    lead = words[max(0, at - 90) : at]
    if source is Source.SPEAKER:
        return not isinstance(when, Step) and bool(
            re.search(r"\b(?:it's|it is|today is|today's) (?:\w+ )?$", lead)
        )
    if (
        isinstance(when, Date)
        and all(when)
        and not re.search(r"\b(?:born|had|dated|since)\b", lead)
    ):
        return True  # nothing but a setting is dated so fully
    if lexicon.pattern("times.elsewhen").search(re.split(r"[;:]|, (?:and|but|so|when) ", lead)[-1]):
        return False
    if isinstance(when, Hour) and not when.exact:
        return True
    sign = "times.clock_now" if isinstance(when, Hour) else "times.arriving"
    return isinstance(when, Step) or bool(lexicon.pattern(sign).search(lead))


def _first_matches(name: str, words: str) -> Iterator[re.Match[str]]:
    """Each pattern's matches that no earlier pattern's overlap."""
    taken: list[re.Match[str]] = []
    for pattern in lexicon.patterns(f"times.{name}"):
        for found in pattern.finditer(words):
            if all(found.end() <= one.start() or one.end() <= found.start() for one in taken):
                taken.append(found)
                yield found


def _dates(typed: str, words: str) -> Iterator[tuple[Date, re.Match[str]]]:
    for found in _first_matches("dates", words):
        parts = {name: said for name, said in found.groupdict().items() if said}
        if any(typed[found.start(name)].islower() for name in parts.keys() & {"month", "weekday"}):
            continue
        if parts.keys() == {"month"} and not re.search(
            lexicon.table("times")["terms"]["before_month"], words[: found.start()]
        ):
            continue  # it may be somebody's name
        date = Date(
            names("weekdays").index(parts["weekday"]) + 1 if "weekday" in parts else 0,
            value(parts.get("day", "")),
            names("months").index(parts["month"]) + 1 if "month" in parts else 0,
            int(parts.get("year", 0)),
        )
        if date.day <= 31 and any(date):
            yield date, found


def _steps(words: str) -> Iterator[tuple[Step, re.Match[str]]]:
    exact = list(_first_matches("steps", words))
    for found in exact:
        parts = found.groupdict()
        days = max(1, value(parts.get("count", ""))) * _DAYS_IN[parts.get("unit", "day")]
        yield Step(days if days < _DAYS_IN["month"] else None, days >= _DAYS_IN["month"]), found
    for name in ("long_leaps", "leaps") if not exact else ():
        if leap := lexicon.pattern(f"times.{name}").search(words):
            yield Step(None, name == "long_leaps"), leap
            return


def _hours(words: str) -> Iterator[tuple[Hour, re.Match[str]]]:
    for found in _first_matches("clocks", words):
        parts = {name: said for name, said in found.groupdict().items() if said}
        if parts.get("hour", "night") == "night":
            yield Hour(_NIGHT, True, exact=False), found
            continue
        said, half = parts.get("minutes") or parts.get("spelt", ""), parts.get("half", "")
        minutes = 15 if "quarter" in said else 30 if said == "half" else value(said)
        hour = value(parts["hour"]) % 12
        late = bool(re.search(r"p\.?m|afternoon|evening", half)) or ("night" in half and hour > 4)
        hour += 12 * (late or parts["hour"] in ("noon", "midday"))
        whole_day = bool(half) or parts["hour"] in ("noon", "midday", "midnight")
        if parts.get("way") in ("to", "before"):
            if not (minutes % 5 == 0 or "minutes" in found[0]):
                continue  # four to three is a vote
            minutes = -minutes
        if abs(minutes) < 60:
            yield (
                Hour(
                    (hour * 60 + minutes) % (1440 if whole_day else 720),
                    whole_day,
                    dark="night" in half,
                ),
                found,
            )
