"""Appearance, marks and injuries."""

import re
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import (
    EVER,
    NOW,
    agree,
    between,
    contradiction,
    earlier,
    is_far_fetched,
    paragraph_of,
    standing,
    stated,
)
from redthread_checks.readers.vouching import has_cue
from redthread_core import Finding, Need, Scene, check

APPEARANCE = contradiction(
    "continuity_appearance",
    "Someone's eyes, hair, height or handedness differ from before, with no explanation.",
    "A change that the book explains in another paragraph, or eyes that alter with the light.",
    name="Appearance changes",
)
MARK = contradiction(
    "continuity_mark",
    "A scar, tattoo, limp or other injury has moved to another side or place.",
    "Two marks of one sort, or a mirror.",
    name="Scar or injury moves",
)
_LOOKS = {"eyes": EVER, "handedness": EVER, "hair": NOW, "height": NOW, "height in feet": NOW}
_MARKS = ("scar", "tattoo", "birthmark", "mole")
_INJURIES = ("limp", "blind", "deaf", "missing", "broken", "withered", "wound")


@check(
    APPEARANCE,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.appearance"),
)
def appearance(scene: Scene) -> Iterator[Finding]:
    for new in stated(scene, EVER, _LOOKS.__contains__):
        sources = _LOOKS[new.predicate]
        old = standing(scene, new, sources)
        if old is None or new.source not in sources or agree(new.predicate, new.object, old.object):
            continue
        if is_far_fetched(scene, new, old):
            continue
        if new.predicate == "height" and not re.search("tall|short", old.object):
            continue
        ageing = new.predicate == "hair" and agree("hair", new.object, "grey bald")
        if ageing and has_cue(paragraph_of(scene, new), "time_passes"):
            continue
        yield Finding("continuity_appearance", *between(scene, new, old, certain=not ageing))


def _side(place: str) -> str:
    return next(iter(re.findall("left|right", place)), "")


def _same_region(one: str, other: str) -> bool:
    return agree("region", *(re.sub("left|right|the|on", "", place) for place in (one, other)))


@check(MARK, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("continuity.marks"))
def marks(scene: Scene) -> Iterator[Finding]:
    for new in stated(scene, EVER, (*_MARKS, *_INJURIES).__contains__):
        known = earlier(scene, new.subject, new.predicate, new.start)
        near = [old for old in known if _same_region(new.object, old.object)]
        if near:
            sides = {_side(old.object) for old in near} - {""}
            if _side(new.object) and sides and _side(new.object) not in sides:
                old = next(old for old in near if _side(old.object))
                lasting = new.predicate not in ("wound", "broken")
                yield Finding("continuity_mark", *between(scene, new, old, certain=lasting))
        elif known and new.predicate in _MARKS:
            # It may be a second mark, unless either passage says that there is just one.
            sole = re.search(
                rf"\b(?:one|only|single) (?:\w+ )?{new.predicate}", new.quote + known[0].quote
            )
            yield Finding("continuity_mark", *between(scene, new, known[0], certain=bool(sole)))
    for new in stated(scene, NOW, "uses".__eq__):
        part = {"feet": "foot leg", "eyes": "eye"}.get(new.object, new.object).split()
        for old in earlier(scene, new.subject, "missing", new.start):
            of_a_digit = re.search("finger|thumb|toe", old.quote) is not None
            lost = "finger" if of_a_digit else old.object.split()[-1]
            if lost in part or (part == ["finger"] and lost in ("hand", "arm")):
                yield Finding("continuity_mark", *between(scene, new, old, certain=False))
                break
    for new in stated(scene, EVER, "tattoo of".__eq__):
        if (first := standing(scene, new)) and first.object != new.object:
            yield Finding("continuity_mark", *between(scene, new, first, certain=False))
