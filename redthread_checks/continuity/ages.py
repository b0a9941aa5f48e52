"""One person, given two ages."""

import re
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import (
    EVER,
    NOW,
    between,
    contradiction,
    earlier,
    is_far_fetched,
    paragraph_of,
    standing,
    stated,
)
from redthread_checks.continuity.nearby import first_recent
from redthread_checks.readers.vouching import has_cue
from redthread_core import (
    Fact,
    Finding,
    Need,
    Scene,
    Source,
    check,
)

#: A birthday may fall between two mentions, and "about forty" is not exact.
AGE_SLACK = 2
#: An adult who is suddenly younger than this is remembering.
CHILDHOOD = 14
#: Where it is a guess whose age is meant, one that is further out than this is somebody else's.
FURTHEST = 12
_OF_AGE = (16, 18, 21)

AGE = contradiction(
    "continuity_age",
    "Someone is younger than before, much older with no time passing, or at odds with their birth "
    "year.",
    "A flashback, or years that pass between chapters without remark.",
    name="Age changes",
)


def _years(value: str) -> int | None:
    digits = re.match(r"\d+", value)
    return int(digits[0]) if digits else None


def _year_of(scene: Scene, fact: Fact) -> int | None:
    found = re.search(r"\b(?:in|of|was|by) (1\d{3}|2\d{3})\b", paragraph_of(scene, fact))
    return int(found[1]) if found else None


@check(AGE, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("continuity.ages"))
def ages(scene: Scene) -> Iterator[Finding]:
    for new in stated(scene, EVER, lambda p: p == "born" or p.startswith("age beside ")):
        old, other = standing(scene, new), new.predicate.removeprefix("age beside ")
        mirrored = earlier(scene, other, f"age beside {new.subject}", new.start)
        if old and old.object != new.object:
            yield Finding("continuity_age", *between(scene, new, old))
        elif mirrored and mirrored[-1].object == new.object:
            yield Finding("continuity_age", *between(scene, new, mirrored[-1]))
    for new in stated(scene, (*EVER, Source.SPEAKER), "age".__eq__):
        age = _years(new.object)
        if age is not None and age <= 130 and (found := _gone_against(scene, new, age)):
            yield Finding("continuity_age", *between(scene, new, *found))


def _gone_against(scene: Scene, new: Fact, age: int) -> tuple[Fact, bool] | None:
    if new.source is Source.SPEAKER:
        return _spoken_age(scene, new, age)
    if dated := age_by_birth(scene, new):
        birth, expected = dated
        return (birth, new.source in NOW) if abs(expected - age) >= AGE_SLACK else None
    return _told_age(scene, new, age) if new.source in NOW else None


def age_by_birth(scene: Scene, age: Fact) -> tuple[Fact, int] | None:
    """Somebody's birth, and how old it makes them in the year that stands beside an age."""
    birth = next(iter(earlier(scene, age.subject, "born", age.start)), None)
    year, born = _year_of(scene, age), birth and _years(birth.object)
    beside = age.source in NOW or str(year) in age.quote
    return (birth, year - born) if birth and born and year and year != born and beside else None


def is_past_age(fact: Fact) -> bool:
    said = fact.quote.lower().replace("’", "'")
    then, now = lexicon.pattern("times.age_then"), lexicon.pattern("times.age_now")
    return fact.source is Source.MEMORY or bool(then.search(said) and not now.search(said))


def _ages_before(scene: Scene, new: Fact) -> list[tuple[int, Fact]]:
    said = earlier(scene, new.subject, "age", new.start)
    return [(age, fact) for fact in said if (age := _years(fact.object)) is not None]


def _told_age(scene: Scene, new: Fact, age: int) -> tuple[Fact, bool] | None:
    """The fact that the narrator's figure goes against, and whether it surely does."""
    year, known = _year_of(scene, new), _ages_before(scene, new)
    for right, fact in () if scene.planned else known:
        if fact.source is Source.AUTHOR:
            return (fact, False) if abs(age - right) >= AGE_SLACK and not is_past_age(new) else None
    # An age that is looked back on says nothing of the present, unless it is the greater.
    bearing = (
        one
        for one in known
        if not is_past_age(one[1])
        or (one[1].certain and new.certain and 0 < one[0] - age <= FURTHEST)
    )
    was, old = next(bearing, (age, new))
    then = _year_of(scene, old) if old.quote else None
    dated = year - then if year and then else None
    sure = new.certain and old.certain and not is_past_age(old)
    if abs(age - was - (dated or 0)) < AGE_SLACK or (
        is_past_age(new) and age < was and dated is None
    ):
        return None
    if is_far_fetched(scene, new, old) or (not sure and abs(age - was) > FURTHEST):
        return None
    if age < was:
        return None if age < CHILDHOOD <= was - 2 * AGE_SLACK else (old, sure)
    around = lexicon.pattern("continuity.short_spans").sub("", paragraph_of(scene, new))
    passed = has_cue(around, "time_passes") or (not sure and _years_pass(scene, old))
    return None if passed and dated is None else (old, False)


def _spoken_age(scene: Scene, new: Fact, age: int) -> tuple[Fact, bool] | None:
    """People lie about being of age, and round their years, but are seldom just a few out."""
    first = first_recent(scene)
    known = [(n, f) for n, f in _ages_before(scene, new) if f.scene >= first and not is_past_age(f)]
    if (
        not known
        or new.reader != "attributes"
        or is_past_age(new)
        or re.search(r"\bwas\b", new.quote)
        or age in _OF_AGE
    ):
        return None
    out = AGE_SLACK <= min(abs(was - age) for was, _ in known) < FURTHEST
    return (known[0][1], False) if out and not _years_pass(scene, known[0][1]) else None


def _years_pass(scene: Scene, old: Fact) -> bool:
    since = (*scene.past.texts[max(0, old.scene - 1) :], scene.text)
    return any(lexicon.pattern("times.years_pass").search(text.folded_narration) for text in since)
