"""The dead, who should not act."""

import re
from collections.abc import Iterator
from itertools import islice

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import (
    EVER,
    clash,
    contradiction,
    paragraph_of,
    span_of,
    text_of,
)
from redthread_checks.readers.discourse import discourse
from redthread_checks.readers.rules import compiled
from redthread_checks.readers.vouching import explains, folded, has_cue, passage_at, source_at
from redthread_core import (
    Fact,
    Finding,
    Kind,
    Need,
    Scene,
    Scope,
    Severity,
    Skip,
    Source,
    Span,
    check,
)

#: A deed is remembered if the narration has looked back within this many characters.
LOOKING_BACK = 500

DEAD_ACTING = contradiction(
    "continuity_death",
    "Someone whom the narrator has called dead acts or speaks in a later scene.",
    "A flashback with no marker, a ghost, a death that was faked, or a namesake.",
    name="Dead character returns",
)
UNPLANNED_DEATH = Kind(
    "unplanned_death",
    Severity.MINOR,
    Scope.SENTENCE,
    what="The prose seems to kill somebody whom a later scene has on stage.",
    why="The plan is not changed on a guess, so the book would contradict itself.",
    false_alarm="The sentence is about a namesake, or the report is false.",
    best_effort=True,
)


def _does_something(scene: Scene, sentence: Span, start: int, end: int) -> bool:
    """Whether the words from `start` to `end` are the subject of a plain deed or of speech."""
    acting, text = lexicon.table("continuity")["acting"], scene.text
    if source_at(text, start) is not Source.NARRATOR or explains(text, start, "returned_dead"):
        return False
    before = text.folded_narration[max(0, start - LOOKING_BACK) : start]
    dateline = lexicon.pattern("vouching.dateline").match(folded(text, text.paragraphs[0]))
    if dateline or lexicon.pattern("vouching.looking_back").search(before):
        return False
    lead, rest = text.folded[sentence.start : start], text.folded[end : sentence.end]
    verb = re.match(
        r"(?:,[^,.]{3,50},)?(?: who)?(?: \w+ly)? ([a-z]+)(?: already| still)?( \w+ing\b)?", rest
    )
    present = scene.voice is not None and scene.voice.tense == "present"
    if re.search(acting["says" if present else "said"], lead) and rest[:1] != "'":
        return True
    if verb is None or not (re.search(acting["before"], lead) or len(lead.split()) <= 3):
        return False
    if verb[1] == ("is" if present else "was"):
        return verb[2] not in (None, " lying", " nothing", " missing")
    if present:
        return verb[1] == "says" or verb[1].removesuffix("s") in lexicon.words("plain_verbs")
    deed = verb[1].endswith("ed") or verb[1] in lexicon.words("past_verbs")
    return deed and verb[1] not in acting["idle"].split()


@check(
    DEAD_ACTING,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.the_dead"),
)
def the_dead(scene: Scene) -> Iterator[Finding]:
    if scene.planned and scene.spec.flashback:
        raise Skip("the scene is a flashback")
    ledger = scene.past.ledger
    # A confirmed death has taken its person out of the cast that the writer was given.
    staged = scene.spec.cast if scene.instructions else ()
    for name in dict.fromkeys((*discourse(scene).people, discourse(scene).narrator)):
        told = (f for f in ledger.history(name, "status") if f.source in (*EVER, Source.AUTHOR))
        death = None if name in staged else next(told, None)
        if (
            death
            and death.object == "dead"
            and death.certain
            and not death.explained
            and _stays_dead(scene, name, death)
        ):
            sure = not death.quote or _is_mourned(scene, death)
            for sentence in islice(_deeds(scene, name), None if scene.planned else 1):
                message = f"{name} acts, but is dead"
                yield Finding("continuity_death", *clash(scene, sentence, death, message, sure))
        for loss in ledger.history(name, "dead relative"):
            for sentence in _relative_acting(scene, name, loss):
                message = f"{name}'s {loss.object} acts, but is dead"
                yield Finding("continuity_death", *clash(scene, sentence, loss, message, False))


@check(
    UNPLANNED_DEATH,
    needs=[Need.SPEC, Need.FACTS],
    cases=lexicon.cases("continuity.unplanned_deaths"),
)
def unplanned_deaths(scene: Scene) -> Iterator[Finding]:
    deaths = (f for f in scene.facts if (f.predicate, f.object) == ("status", "dead"))
    for death in {f.start: f for f in deaths if f.source is Source.NARRATOR}.values():
        name = scene.past.ledger.entity(death.subject)
        later = enumerate(scene.plan.scenes[scene.number :], scene.number + 1)
        needed = next((n for n, spec in later if name in spec.cast and not spec.flashback), 0)
        named = any(n in death.quote for c in scene.cast if c.name == name for n in c.own_names)
        if needed and named and death.certain and name not in scene.spec.deaths:
            span = span_of(scene.text, death)
            message = f"{name} must live, being on stage in scene {needed}."
            yield Finding("unplanned_death", span, message, about=name, certain=False)


def _deeds(scene: Scene, name: str) -> Iterator[Span]:
    talk, text = discourse(scene), scene.text
    for mention in (m for p in text.paragraphs for m in talk.mentions(p)):
        sentence = text.sentence_at(mention.start)
        if mention.character.name == name and _does_something(scene, sentence, *mention[:2]):
            yield sentence


def _is_mourned(scene: Scene, death: Fact) -> bool:
    """Whether the death is dated, or anything else about it bears it out."""
    dated = bool(lexicon.pattern("continuity.dated_death").search(death.quote.lower()))
    mourned = has_cue(paragraph_of(scene, death), "mourning")
    return (mourned or dated) and "later" not in death.quote


def _stays_dead(scene: Scene, name: str, death: Fact) -> bool:
    """Somebody who goes on acting was never dead, or has come back, or has been reported once."""
    said = scene.past.ledger.history(name, "status")
    from_the_start = (f.object for f in said if f.source is Source.AUTHOR and not f.scene)
    if not scene.planned and "alive" in from_the_start:
        return False
    if not death.quote:
        return True
    character = next(c for c in scene.cast if c.name == name)
    called = lexicon.any_of((name, *character.aliases))
    acts = re.compile(rf"{called} (?:said|says|\w+ed)\b|(?:said|says) {called}")
    since = enumerate(scene.past.texts[death.scene :], death.scene)
    if plan := scene.planned:
        return name in plan.scenes[death.scene - 1].deaths or not any(
            acts.search(text.narration) for at, text in since if not plan.scenes[at].flashback
        )
    own = text_of(scene, death.scene)
    if "later" in death.quote and death.scene == scene.number - 1:
        return False  # the narrator has looked ahead
    if acts.search(own.narration, passage_at(own, death.start).end) or any(
        acts.search(text.narration) for _, text in since
    ):
        return False
    later = (text for text in scene.book[scene.number :] if acts.search(text.narration))
    return len(list(islice(later, 2))) < 2


def _relative_acting(scene: Scene, name: str, loss: Fact) -> Iterator[Span]:
    talk, text = discourse(scene), scene.text
    one_of_a_kind = loss.object in ("mother", "father", "parent", "husband", "wife")
    remarried = any(
        f.explained for f in scene.past.ledger.history(name, f"number of {loss.object}")
    )
    if not one_of_a_kind or remarried or loss.source not in EVER:
        return
    relatives = "mother|father|parents" if loss.object == "parent" else loss.object
    for place in text.find(rf"\b(?:{relatives})\b", text.folded_narration):
        sentence = text.sentence_at(place.start)
        for found in compiled("<owner> <relative>").finditer(talk.plain(sentence)):
            start, end = (sentence.start + offset for offset in found.span())
            owner = talk.referent(start)
            changed = explains(talk.text, start, "count_changed")
            if (
                end == place.end
                and owner
                and owner.name == name
                and not changed
                and _does_something(scene, sentence, start, end)
            ):
                yield sentence
                return
