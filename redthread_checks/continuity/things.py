"""Quantities and objects."""

import re
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import (
    EVER,
    NOW,
    agree,
    between,
    clash,
    contradiction,
    earlier,
    paragraph_of,
    standing,
    stated,
    stems,
)
from redthread_checks.readers.discourse import discourse
from redthread_checks.readers.numbers import number_words
from redthread_core import Fact, Finding, Need, Scene, Severity, Source, Span, check, words_in

#: A shared rare word shows that two paragraphs have one subject only if they are this short.
SHORT_PARAGRAPH = 500

QUANTITY = contradiction(
    "continuity_quantity",
    "The same things are counted differently from before.",
    "Two different sums, or a number that has changed off stage.",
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


@check(
    QUANTITY,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.quantities"),
)
def quantities(scene: Scene) -> Iterator[Finding]:
    reported = set()
    for new in stated(scene, NOW, lambda predicate: predicate.startswith("number of ")):
        counts = [
            f
            for f in earlier(scene, new.subject, new.predicate, new.start, NOW)
            if f.object.isdigit()
        ]
        if (
            counts
            and new.object.isdigit()
            and "0" not in (new.object, counts[0].object)
            and new.object != counts[0].object
        ):
            reported.add(new.start)
            yield Finding(
                "continuity_quantity", *between(scene, new, counts[0], certain="'s " in new.subject)
            )
    for new in stated(scene, EVER, lambda predicate: predicate.startswith("counted ")):
        if new.start in reported:
            continue
        known = [
            old
            for old in earlier(scene, new.subject, new.predicate, 0)
            if _same_count(scene, new, old)
        ]
        if known and all(old.object != new.object for old in known):
            yield Finding("continuity_quantity", *between(scene, new, known[0], certain=False))


def _same_count(scene: Scene, new: Fact, old: Fact) -> bool:
    """Whether two numbers of one noun, near one person, are counting the same thing."""
    noun = new.predicate.removeprefix("counted ")
    aside = stems(f"{noun} {' '.join(number_words())} said", scene)
    ours, theirs = (stems(fact.quote, scene) - aside for fact in (new, old))
    needed = 2 if noun in lexicon.words("time_units") else 1
    if len(ours & theirs) >= max(needed, min(len(ours), len(theirs)) / 3):
        return True
    paragraphs = [paragraph_of(scene, fact) for fact in (new, old)]
    if needed > 1 or max(map(len, paragraphs)) > SHORT_PARAGRAPH:
        return False
    rare = [
        {w.removesuffix("'s") for w in words_in(p)} - lexicon.common_words() - scene.names
        for p in paragraphs
    ]
    return bool(rare[0] & rare[1] - {noun})


@check(
    OBJECT, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("continuity.objects")
)
def objects(scene: Scene) -> Iterator[Finding]:
    for new in stated(scene, NOW, ("colour", "made of").__contains__):
        if (old := standing(scene, new, NOW)) and not agree(new.predicate, new.object, old.object):
            yield Finding("continuity_object", *between(scene, new, old))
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
        word for word, same in lexicon.table("reading")["same"].items() if same == loss.object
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
            or talk.source(place.start) is not Source.NARRATOR
        ):
            continue
        another = whose and whose not in scene.names and whose not in talk.folded(sentence)
        gone = re.search(
            r"\b(?:had|no|not|without|thought|of|about) (?:\w+ ){0,2}$",
            text.folded[sentence.start : place.start],
        )
        if not (another or gone or talk.explains(place.start, "returned_object")):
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
