"""Weather and flowers that do not suit the month."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.caching import for_the_same_object
from redthread_checks.continuity.nearby import recent_texts
from redthread_checks.cues import matches
from redthread_checks.timeline.moments import Date, Placed, Step, names
from redthread_checks.timeline.parsing import is_here_and_now, moments
from redthread_checks.timeline.recent import recent_moments, slip, slip_of_time
from redthread_core import Finding, Scene, Span, Text, check, words_in

#: Unless the book says so again, it is the same month for this many words.
MONTH_LASTS = 2500
#: With this many southern words in 10,000, a book has its seasons the other way round.
SOUTHERN = 10

OUT_OF_SEASON = slip_of_time(
    "timeline_season",
    "The weather or the countryside belongs to another time of year than the last date given.",
    "Months that have passed without remark, a hothouse, or a far country.",
    name="Wrong season",
)


class Sign(NamedTuple):
    span: Span
    months: list[int]
    #: False for "the June sun", which is June's anywhere.
    northern: bool = True


def _named_weather(text: Text) -> Iterator[Sign]:
    seasons = lexicon.table("times")["seasons"]
    cues = {*names("months"), *seasons}
    for found in matches(text, "times.timed_weather", cues, text.folded_narration):
        if found["season"] or text.raw[found.start()].isupper():
            own = seasons.get(found["season"]) or [names("months").index(found["month"]) + 1]
            months = [(month + near - 1) % 12 + 1 for month in own for near in (-1, 0, 1)]
            yield Sign(text.span(*found.span()), months, bool(found["season"]))


def _nature(text: Text) -> Iterator[Sign]:
    for sign in lexicon.table("times")["sign"]:
        for word in sorted(text.vocabulary.intersection(sign["words"].split())):
            for span in text.find(rf"{word}\b", text.folded_narration):
                sentence = text.sentence_at(span.start)
                near = text.raw[
                    max(sentence.start, span.start - 40) : min(span.end + 50, sentence.end)
                ]
                if set(words_in(near)).intersection(sign["with"].split()):
                    yield Sign(span, sign["months"])


@check(OUT_OF_SEASON, languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.seasons"))
def seasons(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    for sign in sorted(chain(_named_weather(text), _nature(text)), key=lambda s: s.span.start):
        if not is_here_and_now(text, sign.span):
            continue
        month, dated = _month_at(scene, sign.span)
        if dated and not _suits(scene, sign, month) and _is_still(scene, month, dated, sign.span):
            message = f"This belongs to another season, and it is {Date(month=month)}."
            yield Finding("timeline_season", *slip(scene, sign.span, message, dated.place))
            return


def _month_at(scene: Scene, span: Span) -> tuple[int, Placed | None]:
    month, dated = 0, None
    for placed in recent_moments(scene):
        when, place, _, now = placed.moment
        if placed.scene == scene.number and place.end > span.start:
            break
        if now and isinstance(when, Date) and when.month:
            month, dated = when.month, placed
        elif now and isinstance(when, Step) and when.long and not _is_season_of(month, place):
            month, dated = 0, None
    return month, dated


def _is_season_of(month: int, leap: Span) -> bool:
    """As with "that summer", said in July."""
    words, seasons = words_in(leap.text), lexicon.table("times")["seasons"]
    return "next" not in words and any(month in seasons.get(word, ()) for word in words)


def _suits(scene: Scene, sign: Sign, month: int) -> bool:
    """A book with a few southern words may be set in either half of the world."""
    texts = scene.book or tuple(text for _, text in recent_texts(scene))
    south = _southern_words(texts) if sign.northern else 0
    here, opposite = month in sign.months, (month + 5) % 12 + 1 in sign.months
    return opposite if south >= SOUTHERN else here or (south >= 1 and opposite)


@for_the_same_object
def _southern_words(texts: tuple[Text, ...]) -> float:
    """In 10,000 words."""
    southern = frozenset(names("southern"))
    found = sum(text.words.count(word) for text in texts for word in text.vocabulary & southern)
    return 10_000 * found / sum(text.word_count for text in texts)


def _is_still(scene: Scene, month: int, dated: Placed, sign: Span) -> bool:
    """Whether it is still that month. Weather is one way in which a book says that it is not."""
    here = (moment for moment in scene.text.derive(moments) if moment.span.start > sign.end)
    later = (moment for text in scene.book[scene.number :][:3] for moment in text.derive(moments))
    dates = (m.when for m in chain(here, later) if m.now and isinstance(m.when, Date))
    following = next((date.month for date in dates if date.month), None)
    if following and (following - month) % 12 <= 1:
        return True
    if dated.scene == scene.number:
        return sign.start - dated.moment.span.start < 3 * MONTH_LASTS
    since = sum(text.word_count for text in scene.past.texts[dated.scene - 1 :])
    return not following and since <= MONTH_LASTS and sign.start >= scene.text.paragraphs[0].end
