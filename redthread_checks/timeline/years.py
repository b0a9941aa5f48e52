"""Years, ages and spans that do not add up."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.continuity.ages import age_by_birth, is_past_age
from redthread_checks.continuity.comparing import earlier, span_of, text_of
from redthread_checks.continuity.nearby import first_recent, recent_texts, ties, words_around
from redthread_checks.readers.discourse import discourse
from redthread_checks.readers.vouching import passage_at
from redthread_checks.timeline.moments import Date, Moment, Place, lead_of
from redthread_checks.timeline.parsing import moments, spans_of_years
from redthread_checks.timeline.recent import slip, slip_of_time
from redthread_core import Fact, Finding, Need, Scene, Source, Span, Text, check

#: A birthday or a New Year may fall between two figures, and a span may be rounded.
SLACK = 1
#: A shorter span is too common to be matched with anything.
SHORTEST = 6

WRONG_SPAN = slip_of_time(
    "timeline_span",
    "A number of years does not fit the dates or the ages that it lies between.",
    "Two different spans that are told in like words.",
    name="Years do not add up",
)
WRONG_AGE = slip_of_time(
    "timeline_age",
    "Somebody's age does not fit their year of birth, or their age at an earlier time.",
    "Years that have passed without remark, or a vain character.",
    name="Age does not fit the dates",
)


class Epoch(NamedTuple):
    """Something that lies a known number of years from the story's present."""

    years: int
    place: Place
    how: str


def _years_before(scene: Scene, offset: int) -> tuple[int, list[tuple[int, Place]]]:
    """The story's year, and the other years that it has spoken of."""
    present, years = 0, []
    for number, text in recent_texts(scene):
        for when, span, _, now in text.derive(_moments_with_years):
            if isinstance(when, Date) and (number < scene.number or span.start <= offset):
                years.append((when.year, (number, text, span)))
                present = max(present, when.year * now)
    return present, [one for one in years if present and abs(one[0] - present) > SLACK]


def _moments_with_years(text: Text) -> list[Moment]:
    return [m for m in text.derive(moments) if isinstance(m.when, Date) and m.when.year]


def _figures(scene: Scene, name: str, predicate: str, before: int) -> list[tuple[int, Fact]]:
    """Somebody's ages or years of birth, as the book has given them, the newest first."""
    said = earlier(scene, name, predicate, before)
    return [(int(fact.object), fact) for fact in said if fact.object.isdecimal() and fact.quote]


def _recent_ages(scene: Scene, name: str, before: int) -> list[tuple[int, Fact]]:
    first = first_recent(scene)
    return [one for one in _figures(scene, name, "age", before) if one[1].scene >= first]


def _place(scene: Scene, fact: Fact) -> Place:
    text = text_of(scene, fact.scene)
    return fact.scene, text, span_of(text, fact)


def _epochs(scene: Scene, before: int) -> Iterator[Epoch]:
    present, years = _years_before(scene, before)
    for year, place in years:
        yield Epoch(
            abs(present - year), place, f"from {min(year, present)} to {max(year, present)}"
        )
    talk = discourse(scene)
    for name in dict.fromkeys((*talk.people, talk.narrator, *(c.name for c in scene.cast[:3]))):
        ages = _recent_ages(scene, name, before)
        now = next((age for age, fact in ages if not is_past_age(fact)), 0)
        for age, fact in ages:
            if age < now - SLACK and is_past_age(fact):
                yield Epoch(now - age, _place(scene, fact), f"from the age of {age} to {now}")


@check(
    WRONG_SPAN, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.spans")
)
def spans(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    if not text.derive(spans_of_years):
        return
    given = Counter(
        years for _, near in recent_texts(scene) for years, _, _ in near.derive(spans_of_years)
    )
    for years, span, _ in text.derive(spans_of_years):
        # A span that the book gives twice is meant, and one that is "nearly" so is not exact.
        if (
            years < SHORTEST
            or given[years] > 1
            or lexicon.pattern("times.roughly").search(lead_of(text, span))
        ):
            continue
        epochs = list(_epochs(scene, text.sentence_at(span.start).end))
        if any(abs(epoch.years - years) <= SLACK for epoch in epochs):
            continue
        if epoch := next(
            (e for e in epochs if _is_span_of(scene, years, span, e, len(epochs))), None
        ):
            message = f"{years} years here, but it is {epoch.years} {epoch.how}."
            yield Finding("timeline_span", *slip(scene, span, message, epoch.place))


def _is_span_of(scene: Scene, years: int, span: Span, epoch: Epoch, epochs: int) -> bool:
    """Whether a span that fits nothing was meant to be this one."""
    text, (number, _, place) = scene.text, epoch.place
    if abs(epoch.years - years) == 10 and epochs <= 4:
        return True  # the commonest fault in such a sum is a ten that was not carried
    if not years / 2 <= epoch.years <= years * 2:
        return False
    since = lexicon.pattern("times.since").search(
        text.folded, max(0, span.start - 12), span.end + 12
    )
    year = epoch.how[-4:]
    if (since and lead_of(text, span).endswith(f"{year}, ")) or text.folded.startswith(
        f" later, in {year}", span.end
    ):
        return True  # as in "in 1981, twenty years after the sinking"
    if number == scene.number and place.overlaps(passage_at(text, span.start)):
        return False  # one paragraph shares its words anyway
    return ties(scene, words_around(text, span), words_around(*epoch.place[1:])) > (
        0 if since else 1
    )


@check(
    WRONG_AGE, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.ages")
)
def sums_of_ages(scene: Scene) -> Iterator[Finding]:
    for fact in scene.facts:
        if fact.predicate != "age" or not fact.object.isdecimal() or is_past_age(fact):
            continue
        if fact.source is not Source.SPEAKER and age_by_birth(scene, fact):
            continue  # the check of ages has done this sum
        expected = list(_expected_ages(scene, fact))
        if expected and all(abs(age - int(fact.object)) > SLACK for age, _, _ in expected):
            age, place, how = expected[0]
            who = fact.subject[0].upper() + fact.subject[1:]
            message = f"{who} is {fact.object} here, but would be {age}, {how}."
            yield Finding("timeline_age", *slip(scene, _place(scene, fact)[2], message, place))


def _expected_ages(scene: Scene, new: Fact) -> Iterator[Epoch]:
    present, years = _years_before(scene, new.start + len(new.quote))
    for born, fact in _figures(scene, new.subject, "born", new.start + 1) if present else ():
        yield Epoch(present - born, _place(scene, fact), f"being born in {born}")
    for age, old in _recent_ages(scene, new.subject, new.start):
        if not is_past_age(old):
            continue
        _, text, span = place = _place(scene, old)
        passage = passage_at(text, span.start)
        placing = lexicon.pattern("times.that_was").match(text.folded, passage.end)
        reach = text.span(passage.start, placing.end() if placing else passage.end)
        beside = (one for one in text.derive(spans_of_years) if one[1].overlaps(reach))
        ago = [
            n for n, said, _ in beside if lexicon.pattern("times.ago").match(text.folded, said.end)
        ]
        if len(ago) == 1:
            yield Epoch(age + ago[0], place, f"having been {age} {ago[0]} years before")
        for year, (number, _, dated) in years:
            # A year that is not in the age's sentence is its year if the sum is right, or ten out.
            out = abs(age + present - year - int(new.object))
            if (number == old.scene and dated.overlaps(span)) or min(out, abs(out - 10)) <= SLACK:
                yield Epoch(age + present - year, place, f"having been {age} in {year}")
