"""Find every date, step and hour that a scene states. The patterns are in data/times.toml."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from redthread_checks import lexicon
from redthread_checks.cues import figures, matches, sentences_with
from redthread_checks.readers.numbers import value
from redthread_checks.readers.vouching import folded, source_at
from redthread_checks.timeline.moments import NIGHT, Date, Hour, Moment, Step, lead_of, names
from redthread_core import Source, Span, Text

#: Later in its sentence than this, "for three weeks" is seldom the story moving on.
LEAP_WITHIN = 40
_DAYS_IN = {"day": 1, "night": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
Found = tuple[Date | Step | Hour, re.Match[str]]


@cache
def _cues() -> frozenset[str]:
    ordinals = lexicon.table("numbers")["ordinals"]
    return frozenset((*names("weekdays"), *names("months"), *names("cues"), *ordinals))


def moments(text: Text) -> list[Moment]:
    """In the order of the text. Use it through `text.derive`."""
    sentences = sentences_with(text, _cues() | text.derive(figures))
    found = (moment for sentence in sentences for moment in _in_sentence(text, sentence))
    return list(_with_halves(sorted(found, key=lambda moment: moment.span.start)))


def _with_halves(found: list[Moment]) -> Iterator[Moment]:
    """After "two in the morning", "three" is in the morning too."""
    last = None
    for moment in found:
        when = moment.when
        if isinstance(when, Step):
            last = None
        elif isinstance(when, Hour) and moment.now and when.exact:
            if last and not when.whole_day and (on := (when.minutes - last.minutes) % 720) <= 180:
                when = Hour((last.minutes + on) % 1440, True)
            last = when if when.whole_day else None
        yield moment._replace(when=when)


def _in_sentence(text: Text, sentence: Span) -> Iterator[Moment]:
    words = folded(text, sentence)
    for when, match in chain(_dates(sentence.text, words), _steps(words), _hours(words)):
        span = text.span(*(sentence.start + offset for offset in match.span()))
        if source := source_at(text, span.start):
            lead = words[max(0, match.start() - 90) : match.start()]
            yield Moment(when, span, source, _is_now(when, lead, source))


def _is_now(when: Date | Step | Hour, lead: str, source: Source) -> bool:
    def led_by(pattern: str, words: str = lead) -> bool:
        return bool(lexicon.pattern(f"times.{pattern}").search(words))

    if source is Source.SPEAKER:
        return not isinstance(when, Step) and led_by("said_of_now")
    # A narrator who looks back over the whole story still gives its dates.
    in_full = isinstance(when, Date) and all(when[:3])
    if source is Source.DREAM or (source is Source.MEMORY and not in_full):
        return False
    if in_full and all(when) and not led_by("not_today"):
        return True
    if led_by("elsewhen", re.split(r"[;:]|, (?:and|but|so|when) ", lead)[-1]):
        return False
    if isinstance(when, Hour):
        return not when.exact or led_by("clock_now")
    return isinstance(when, Step) or led_by("arriving")


def _first_matches(name: str, words: str) -> Iterator[re.Match[str]]:
    """Each pattern's matches that no earlier pattern's overlap."""
    taken: list[re.Match[str]] = []
    for pattern in lexicon.patterns(f"times.{name}"):
        for found in pattern.whole.finditer(words) if pattern.may_match(words) else ():
            if all(found.end() <= one.start() or one.end() <= found.start() for one in taken):
                taken.append(found)
                yield found


def _dates(typed: str, words: str) -> Iterator[Found]:
    for found in _first_matches("dates", words):
        parts = {name: said for name, said in found.groupdict().items() if said}
        if any(typed[found.start(name)].islower() for name in parts.keys() & {"month", "weekday"}):
            continue
        named = lexicon.pattern("times.before_month").search(words, 0, found.start())
        date = Date(
            names("weekdays").index(parts["weekday"]) + 1 if "weekday" in parts else 0,
            value(parts.get("day", "")),
            names("months").index(parts["month"]) + 1 if "month" in parts else 0,
            int(parts.get("year", 0)),
        )
        if date.day <= 31 and any(date) and (named or parts.keys() != {"month"}):
            yield date, found


def _steps(words: str) -> Iterator[Found]:
    exact = list(_first_matches("steps", words))
    for found in exact:
        parts = found.groupdict()
        days = max(1, value(parts.get("count", ""))) * _DAYS_IN[parts.get("unit", "day")]
        yield Step(days) if days < _DAYS_IN["month"] else Step(None, long=True), found
    for name in ("long_leaps", "leaps") if not exact else ():
        if leap := next(_first_matches(name, words), None):
            if leap.start() <= LEAP_WITHIN or not lexicon.pattern("times.weak_leap").match(leap[0]):
                yield Step(None, name == "long_leaps"), leap
            return


def _hours(words: str) -> Iterator[Found]:
    for found in _first_matches("clocks", words):
        parts = {name: said for name, said in found.groupdict().items() if said}
        if parts.get("hour", "night") == "night":
            yield NIGHT, found
            continue
        said, half = parts.get("minutes") or parts.get("spelt", ""), parts.get("half", "")
        minutes = 15 if "quarter" in said else 30 if said == "half" else value(said)
        hour, noon = value(parts["hour"]) % 12, parts["hour"] in ("noon", "midday")
        late = noon or re.search(r"p\.?m|afternoon|evening", half) or ("night" in half and hour > 4)
        whole_day = bool(half) or noon or parts["hour"] == "midnight"
        if parts.get("way") in ("to", "before"):
            if minutes % 5 and "minutes" not in found[0]:
                continue  # four to three is a vote
            minutes = -minutes
        if abs(minutes) < 60:
            past = (hour + 12 * bool(late)) * 60 + minutes
            yield Hour(past % (1440 if whole_day else 720), whole_day, dark="night" in half), found


def is_here_and_now(text: Text, span: Span) -> bool:
    """Whether the sun or the flowers are really there, and not in a simile or a memory."""
    absent = lexicon.pattern("times.not_here").search(lead_of(text, span))
    return not absent and source_at(text, span.start) is Source.NARRATOR


def spans_of_years(text: Text) -> list[tuple[int, Span, Source]]:
    """Use it through `text.derive`."""
    found = matches(text, "times.years", {"years"})
    vouched = ((match, source_at(text, match.start())) for match in found)
    return [(value(match["count"]), text.span(*match.span()), by) for match, by in vouched if by]
