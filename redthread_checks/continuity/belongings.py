"""Things that are used after they were destroyed, or by somebody who cannot have them."""

import re
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import (
    NOW,
    Clash,
    between,
    clash,
    contradiction,
    stated,
)
from redthread_checks.readers.discourse import discourse
from redthread_checks.readers.vouching import explains, folded, source_at
from redthread_core import (
    Fact,
    Finding,
    Need,
    Scene,
    Severity,
    Source,
    Span,
    check,
)

HOLDER = contradiction(
    "continuity_holder",
    "Someone has a thing that another was last seen keeping, with no mention of it between.",
    "A handover off stage, or two things of one name.",
    Severity.MINOR,
    name="Object changes hands",
)


def back_again(scene: Scene) -> Iterator[Clash]:
    for name in discourse(scene).people:
        for loss in scene.past.ledger.history(name, "destroyed"):
            final = loss.source is Source.NARRATOR and not loss.explained
            if final and (use := _used_again(scene, loss)):
                yield clash(
                    scene, use, loss, f"{name}'s {loss.object} is here, but was destroyed", False
                )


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
