"""Years, ages and spans that do not add up."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.continuity.ages import is_past_age
from redthread_checks.continuity.nearby import recent_texts, ties, words_around
from redthread_checks.readers.numbers import value
from redthread_checks.readers.vouching import passage_at, source_at
from redthread_checks.timeline.moments import Date, moments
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
)
WRONG_AGE = slip_of_time(
    "timeline_age",
    "Somebody's age does not fit their year of birth, or their age at an earlier time.",
    "Years that have passed without remark, or a vain character.",
)

Place = tuple[int, Text, Span]


class Epoch(NamedTuple):
    """Something that happened a known number of years before the story's present."""

    years: int
    place: Place
    how: str


def spans_of_years(text: Text) -> list[tuple[int, Span, Source]]:
    found = (
        lexicon.pattern("times.years").finditer(text.folded) if "years" in text.vocabulary else ()
    )
    return [
        (value(m["count"]), text.span(*m.span()), by)
        for m in found
        if (by := source_at(text, m.start()))
    ]


def _dated(scene: Scene, before: int) -> tuple[int, list[tuple[int, Place]]]:
    """The story's year, and the earlier years that it has spoken of."""
    present, years = 0, []
    for number, text in recent_texts(scene):
        for when, span, _, now in text.derive(moments):
            if number == scene.number and span.start > before:
                break
            if isinstance(when, Date) and when.year:
                years.append((when.year, (number, text, span)))
                present = max(present, when.year * now)
    return present, [one for one in years if abs(one[0] - present) > SLACK and present]


def _ages(scene: Scene, name: str, before: int) -> list[tuple[int, Fact]]:
    """The newest first."""
    own = [
        f for f in scene.facts if (f.subject, f.predicate) == (name, "age") and f.start <= before
    ]
    facts = (*own[::-1], *scene.past.ledger.history(name, "age"))
    first = recent_texts(scene)[0][0]
    return [
        (int(f.object), f) for f in facts if f.object.isdigit() and f.quote and f.scene >= first
    ]


def _place(scene: Scene, fact: Fact) -> Place:
    text = scene.text if fact.scene == scene.number else scene.past.texts[fact.scene - 1]
    return fact.scene, text, text.span(fact.start, fact.start + len(fact.quote))


def _epochs(scene: Scene, before: int) -> Iterator[Epoch]:
    present, years = _dated(scene, before)
    for year, place in years:
        yield Epoch(
            abs(present - year), place, f"from {min(year, present)} to {max(year, present)}"
        )
    aged = {f.subject for f in scene.facts if f.predicate == "age"}
    for name in sorted(aged | {c.name for c in scene.cast[:12]}):
        ages = _ages(scene, name, before)
        now = next((age for age, fact in ages if not is_past_age(fact)), 0)
        for age, fact in ages:
            if age < now - SLACK and is_past_age(fact):
                yield Epoch(now - age, _place(scene, fact), f"from the age of {age} to {now}")


@check(
    WRONG_SPAN, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.spans")
)
def spans(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    for years, span, _ in text.derive(spans_of_years):
        sentence = text.sentence_at(span.start)
        epochs = list(_epochs(scene, sentence.end)) if years >= SHORTEST else []
        if not epochs or any(abs(epoch.years - years) <= SLACK for epoch in epochs):
            continue
        told = [
            n
            for _, other in recent_texts(scene)
            for n, place, _ in other.derive(spans_of_years)
            if place != span
        ]
        if years in told or lexicon.pattern("times.roughly").search(
            text.folded, max(0, span.start - 20), span.start
        ):
            continue
        here = words_around(text, span)
        # As in "in 1981, twenty years after the sinking".
        pair = re.search(r"(\d{4}), $", text.folded[sentence.start : span.start])
        dated = pair and _runs_to_now(text, span) and pair[1]
        for epoch in epochs:
            together = epoch.place[0] == scene.number and epoch.place[2].overlaps(
                passage_at(text, span.start)
            )
            alike = not together and ties(scene, here, words_around(*epoch.place[1:])) > (
                not _runs_to_now(text, span)
            )
            carried = abs(epoch.years - years) == 10 and len(epochs) <= 4
            counted = (
                dated and epoch.how.endswith(f" {dated}") and years / 2 <= epoch.years <= years * 2
            )
            if carried or counted or (alike and years / 2 <= epoch.years <= years * 2):
                message = f"{years} years here, but it is {epoch.years} {epoch.how}."
                yield Finding("timeline_span", *slip(scene, span, message, epoch.place))
                break


@check(
    WRONG_AGE, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("timeline.ages")
)
def sums_of_ages(scene: Scene) -> Iterator[Finding]:
    for fact in scene.facts:
        if fact.predicate != "age" or not fact.object.isdigit() or is_past_age(fact):
            continue
        expected = list(_expected_ages(scene, fact))
        if expected and all(abs(age - int(fact.object)) > SLACK for age, _, _ in expected):
            age, how, place = expected[0]
            message = f"{fact.subject} is {fact.object} here, but would be {age}, {how}."
            yield Finding("timeline_age", *slip(scene, _place(scene, fact)[2], message, place))


def _runs_to_now(text: Text, span: Span) -> bool:
    return bool(
        re.search(r"\b(?:since|ago|after)\b", text.folded[max(0, span.start - 12) : span.end + 12])
    )


def _expected_ages(scene: Scene, new: Fact) -> Iterator[tuple[int, str, Place]]:
    present, years = _dated(scene, new.start)
    births = (
        *(f for f in scene.facts if (f.subject, f.predicate) == (new.subject, "born")),
        *scene.past.ledger.history(new.subject, "born"),
    )
    for birth in births if present else ():
        if birth.object.isdigit() and birth.quote:
            yield present - int(birth.object), f"being born in {birth.object}", _place(scene, birth)
    for age, old in _ages(scene, new.subject, new.start - 1):
        _, text, span = place = _place(scene, old)
        passage = passage_at(text, span.start)
        ago = [
            n
            for n, s, _ in text.derive(spans_of_years)
            if s.overlaps(passage)
            and re.match(" (?:ago|before|earlier|later)", text.folded[s.end : s.end + 8])
        ]
        if len(ago) == 1 and is_past_age(old):
            yield age + ago[0], f"having been {age} {ago[0]} years before", place
        for year, (number, _, dated) in years if is_past_age(old) else ():
            tied = number == old.scene and dated.overlaps(span)
            if (
                tied
                or abs(abs(age + present - year - int(new.object)) - 10) <= SLACK
                or abs(age + present - year - int(new.object)) <= SLACK
            ):
                yield age + present - year, f"having been {age} in {year}", place
