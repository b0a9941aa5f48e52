"""Quantities and objects."""

import re
from collections.abc import Iterator, Sequence

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import (
    NOW,
    agree,
    between,
    clash,
    contradiction,
    earlier,
    history,
    is_far_fetched,
    stated,
)
from redthread_checks.continuity.nearby import is_rare, recent_texts, stem, ties, uses
from redthread_checks.grams import content_words
from redthread_checks.readers.descriptions import makes
from redthread_checks.readers.discourse import discourse
from redthread_checks.readers.vouching import explains, folded, passage_at, source_at
from redthread_core import (
    Fact,
    FactKind,
    Finding,
    Need,
    Scene,
    Severity,
    Source,
    Span,
    check,
    words_in,
)

OBJECT = contradiction(
    "continuity_object",
    "Something has changed its colour or material, or is back after being destroyed.",
    "Its owner has two.",
)
HOLDER = contradiction(
    "continuity_holder",
    "Someone has a thing that another was last seen keeping, with no mention of it between.",
    "A handover off stage, or two things of one name.",
    Severity.MINOR,
)


def _recently(scene: Scene, new: Fact, subjects: Sequence[str]) -> list[Fact]:
    """What was said of these things in other paragraphs lately, the newest first."""
    first, paragraph = recent_texts(scene)[0][0], passage_at(scene.text, new.start)
    own = [f for f in scene.facts if f.subject in subjects and f.predicate == new.predicate]
    if any(paragraph.start <= f.start < paragraph.end and f.object != new.object for f in own):
        return []  # the two are side by side, so they are meant
    past = (
        fact
        for subject in subjects
        for fact in history(scene, subject, new.predicate)
        if fact.scene >= first or subject == new.subject != f"the {noun_of(new)}"
    )
    found = (*(f for f in own if f.start < paragraph.start), *past)
    return sorted(
        (f for f in found if f.source is not Source.DREAM), key=lambda f: (-f.scene, -f.start)
    )


def noun_of(fact: Fact) -> str:
    return fact.subject.rpartition(" ")[2]


def _described_before(scene: Scene, new: Fact) -> list[Fact]:
    """A thing with no known owner may be anybody's."""
    noun, talk = noun_of(new), discourse(scene)
    owned = [f"{name}'s {noun}" for name in {*talk.people, talk.narrator}]
    return _recently(
        scene, new, [f"the {noun}", *(owned if new.subject == f"the {noun}" else [new.subject])]
    )


def _makes_differ(new: Fact, old: Fact) -> bool:
    ours, theirs = (
        {
            w
            for w in words_in(f.quote)
            if w in makes() or w.title() in makes() or lexicon.same(w) == noun_of(f)
        }
        for f in (new, old)
    )
    return ours.isdisjoint(theirs)


def _is_one_of_a_kind(scene: Scene, new: Fact, old: Fact) -> bool:
    noun = noun_of(new)
    if new.predicate == "side":
        if any(
            f.start == new.start and earlier(scene, f.subject, f.predicate, f.start)
            for f in scene.facts
            if f.predicate in lexicon.words("marks")
        ):
            return False  # `marks` judges it
        here, there = ({*map(stem, content_words(words_in(f.quote)))} for f in (new, old))
        shared = here & there - {stem(word) for word in (noun, "left", "right", "said")}
        hurt = set(map(stem, lexicon.words("injuries")))
        return (
            bool(hurt & here and hurt & there)
            or bool(shared & set(map(stem, lexicon.words("marks"))))
            or ties(scene, shared, shared) > 0
        )
    if new.predicate == "make" and uses(scene, stem(new.object.lower())) > 2:
        return False
    owned = all(
        re.search(rf"\b(?:my|his|her|\w+['’]s) (?:\w+ ){{0,2}}{f.object}", f.quote.lower())
        or f.explained
        for f in (new, old)
    )
    if new.predicate == "sort" and noun != "tree" and not owned:
        return False
    if old.subject != new.subject != f"the {noun}" and lexicon.pattern(
        "continuity.anothers"
    ).search(old.quote.lower()):
        return False
    if new.subject == old.subject != f"the {noun}" and FactKind.DETAIL is new.kind is old.kind:
        return True
    if (
        noun in lexicon.words("changeable")
        or re.search("[^osu]s$", noun)
        or (not is_rare(scene, stem(noun), 3) and noun not in lexicon.words("durables"))
    ):
        return False
    others = re.compile(
        rf"\b(?:another|other|second|new|two|three|spare|best) (?:\w+ )?{re.escape(noun)}s?\b"
    )
    if noun in makes().values() and new.predicate == "colour" and _makes_differ(new, old):
        return False
    return not any(
        noun in text.vocabulary and others.search(text.folded) for _, text in recent_texts(scene)
    )


@check(
    OBJECT, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("continuity.objects")
)
def objects(scene: Scene) -> Iterator[Finding]:
    for new in stated(scene, NOW, ("colour", "made of", "make", "sort", "side").__contains__):
        known = _described_before(scene, new)
        if not known or any(agree(new.predicate, new.object, old.object) for old in known):
            continue
        old = known[-1]
        if is_far_fetched(scene, new, old) or (new.predicate == "make" and new.object in old.quote):
            continue
        if all(agree(new.predicate, old.object, one.object) for one in known) and _is_one_of_a_kind(
            scene, new, old
        ):
            said = all(
                re.search(rf"\b(?:was|is) (?:made of )?{f.object}", f.quote) for f in (new, old)
            )
            yield Finding("continuity_object", *between(scene, new, old, said or not old.quote))
    for name in discourse(scene).people:
        for loss in scene.past.ledger.history(name, "destroyed"):
            if (
                loss.source is Source.NARRATOR
                and not loss.explained
                and (use := _used_again(scene, loss))
            ):
                message = f"{name}'s {loss.object} is here, but was destroyed"
                yield Finding("continuity_object", *clash(scene, use, loss, message, False))


def _used_again(scene: Scene, loss: Fact) -> Span | None:
    talk, text = discourse(scene), scene.text
    synonyms = [
        word for word, same in lexicon.table("continuity")["same"].items() if same == loss.object
    ]
    noun = lexicon.any_of([loss.object, *synonyms])
    described = re.search(
        rf"(?:(\w+)'s |(his|her|my) )?(?:\w+ )?{noun}(?:, (\w+),)?",
        loss.quote.lower().replace("’", "'"),
    )
    whose, proper = (described[1], described[3]) if described else ("", "")
    # "The letter" may be any letter, unless it is called what it was called before.
    article = "his|her|my|'s" + (
        "|the" if not described or not (described[1] or described[2]) else ""
    )
    pattern = rf"(?:{article}) (?:[\w']+ ){{0,2}}{noun}\b" + (
        rf"|\b{proper}\b" if proper and proper in scene.names else ""
    )
    for place in text.find(pattern, text.folded_narration):
        sentence, topic = text.sentence_at(place.start), talk.topic(place.start)
        if (
            topic is None
            or topic.name != loss.subject
            or source_at(talk.text, place.start) is not Source.NARRATOR
        ):
            continue
        another = whose and whose not in scene.names and whose not in folded(text, sentence)
        gone = re.search(
            r"\b(?:had|no|not|without|thought|of|about) (?:\w+ ){0,2}$",
            text.folded[sentence.start : place.start],
        )
        if not (another or gone or explains(talk.text, place.start, "returned_object")):
            return sentence
    return None


@check(
    HOLDER, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("continuity.holders")
)
def holders(scene: Scene) -> Iterator[Finding]:
    for new in stated(scene, NOW, "holder".__eq__):
        old = scene.past.ledger.current(new.subject, "holder")
        if (
            old is None
            or old.object == new.object
            or not re.search(r"\b(?:pocket|kept|wore|only)", old.quote)
        ):
            continue
        head = new.subject.rpartition(" ")[2]
        unseen = not any(head in text.vocabulary for text in scene.past.texts[old.scene :])
        if unseen and head not in scene.text.folded[: new.start]:
            yield Finding("continuity_holder", *between(scene, new, old, certain=False))
