"""One thing with two colours, materials, makes or sides."""

import re
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.continuity.belongings import back_again
from redthread_checks.continuity.comparing import (
    agree,
    between,
    contradiction,
    earlier,
    every_earlier,
    is_far_fetched,
)
from redthread_checks.continuity.nearby import (
    first_recent,
    is_rare,
    recent_texts,
    stem,
    stems_in,
    ties,
    uses,
)
from redthread_checks.readers.descriptions import makes
from redthread_checks.readers.discourse import discourse
from redthread_checks.readers.vouching import passage_at
from redthread_core import (
    Fact,
    FactKind,
    Finding,
    Need,
    Scene,
    Source,
    check,
    words_in,
)

OBJECT = contradiction(
    "continuity_object",
    "Something has changed its colour, material, make or side, or is back after being destroyed.",
    "Its owner has two.",
    name="Object changes",
)
_QUALITIES = ("colour", "made of", "make", "sort", "side")


@check(
    OBJECT, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("continuity.objects")
)
def objects(scene: Scene) -> Iterator[Finding]:
    for new in (
        f for f in scene.facts if f.source is Source.NARRATOR and f.predicate in _QUALITIES
    ):
        right = [f for f in every_earlier(scene, new.subject, new.predicate, 0) if not f.quote]
        known = right or ([] if new.explained else _described_before(scene, new))
        if not known or any(agree(new.predicate, new.object, old.object) for old in known):
            continue
        old = known[0]
        one_way = all(agree(new.predicate, old.object, other.object) for other in known)
        if right or (
            one_way and not is_far_fetched(scene, new, old) and _is_one_thing(scene, new, old)
        ):
            # "Her door was red" speaks of the only one, and "her red door" may not.
            sure = all(
                re.search(rf"\b(?:was|is) (?:made of )?{re.escape(f.object)}", f.quote)
                for f in (new, old)
            )
            yield Finding("continuity_object", *between(scene, new, old, sure or not old.quote))
    for found in back_again(scene):
        yield Finding("continuity_object", *found)


def _noun(fact: Fact) -> str:
    return fact.subject.rpartition(" ")[2]


def _is_owned(fact: Fact) -> bool:
    return fact.subject != f"the {_noun(fact)}"


def _described_before(scene: Scene, new: Fact) -> list[Fact]:
    """The oldest first. A thing with no known owner may be anybody's, but only if it is recent."""
    talk, first = discourse(scene), first_recent(scene)
    paragraph = passage_at(scene.text, new.start)
    anybody = (f"{name}'s {_noun(new)}" for name in dict.fromkeys((*talk.people, talk.narrator)))
    subjects = (f"the {_noun(new)}", *([new.subject] if _is_owned(new) else anybody))
    said = [
        f
        for subject in subjects
        for f in every_earlier(scene, subject, new.predicate, paragraph.end)
    ]
    beside = [f for f in said if f.scene == scene.number and f.start >= paragraph.start]
    if any(fact.object != new.object for fact in beside):
        return []  # side by side, the two are meant
    bearing = (f for f in said if f.scene >= first or (f.subject == new.subject and _is_owned(new)))
    told = (fact for fact in bearing if fact.source is not Source.DREAM and fact not in beside)
    return sorted(told, key=lambda fact: (fact.scene, fact.start))


def _is_one_thing(scene: Scene, new: Fact, old: Fact) -> bool:
    noun = _noun(new)
    if new.predicate == "side":
        return _is_one_hurt(scene, new, old)
    if new.predicate == "make" and (
        new.object in old.quote or uses(scene, stem(new.object.lower())) > 2
    ):
        return False
    if new.predicate == "sort" and noun != "tree" and not all(map(_is_somebodys, (new, old))):
        return False
    if (
        _is_owned(new)
        and not _is_owned(old)
        and lexicon.pattern("continuity.anothers").search(old.quote.lower())
    ):
        return False
    if _is_owned(new) and _is_owned(old) and FactKind.DETAIL is new.kind is old.kind:
        return True
    if (
        new.predicate == "colour"
        and noun in makes().values()
        and _kinds(new).isdisjoint(_kinds(old))
    ):
        return False  # a black truck and a red Corvette
    return _is_the_only(scene, noun)


def _is_the_only(scene: Scene, noun: str) -> bool:
    """Whether the book seems to have just one of them."""
    several = noun in lexicon.words("changeable") or re.search("[^osu]s$", noun)
    if several or not (noun in lexicon.words("durables") or is_rare(scene, stem(noun), 3)):
        return False
    another = re.compile(
        rf"\b{lexicon.any_of(lexicon.words('another'))} (?:\w+ )?{re.escape(noun)}s?\b"
    )
    return not any(
        noun in text.vocabulary and another.search(text.folded) for _, text in recent_texts(scene)
    )


def _is_somebodys(fact: Fact) -> bool:
    """As in "my old spaniel", or where it is first brought in."""
    owned = rf"\b(?:my|his|her|\w+['’]s) (?:\w+ ){{0,2}}{re.escape(fact.object)}"
    return fact.explained or bool(re.search(owned, fact.quote.lower()))


def _kinds(fact: Fact) -> set[str]:
    """The words by which its sentence calls the thing."""
    words = words_in(fact.quote)
    return {
        w for w in words if w in makes() or w.title() in makes() or lexicon.same(w) == _noun(fact)
    }


def _is_one_hurt(scene: Scene, new: Fact, old: Fact) -> bool:
    """Everybody has two hands, so the two sentences must be about one thing that is on a hand."""
    marks = (
        f for f in scene.facts if f.start == new.start and f.predicate in lexicon.words("marks")
    )
    if any(earlier(scene, mark.subject, mark.predicate, mark.start) for mark in marks):
        return False  # the check of marks judges it
    here, there = stems_in(new.quote), stems_in(old.quote)
    shared = here & there - {stem(word) for word in (_noun(new), "left", "right", "said")}
    hurt, marked = ({*map(stem, lexicon.words(name))} for name in ("injuries", "marks"))
    return (
        bool(hurt & here and hurt & there)
        or bool(shared & marked)
        or ties(scene, shared, shared) > 0
    )
