"""Death, kinship and age."""

import re
from collections.abc import Iterator
from itertools import islice

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import (
    EVER,
    NOW,
    agree,
    between,
    clash,
    contradiction,
    earlier,
    is_far_fetched,
    paragraph_of,
    standing,
    stated,
    text_of,
)
from redthread_checks.continuity.nearby import recent_texts
from redthread_checks.readers.discourse import discourse
from redthread_checks.readers.rules import compiled
from redthread_checks.readers.vouching import explains, has_cue, passage_at, source_at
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

#: A birthday may fall between two mentions, and "about forty" is not exact.
AGE_SLACK = 2
CHILDHOOD = 14
_OF_AGE = (16, 18, 21)
#: A deed is remembered if the narration has looked back within this many characters.
LOOKING_BACK = 500

DEAD_ACTING = contradiction(
    "continuity_death",
    "Someone whom the narrator has called dead acts or speaks in a later scene.",
    "A flashback with no marker, a ghost, a death that was faked, or a namesake.",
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
KINSHIP = contradiction(
    "continuity_kinship",
    "Two people are related otherwise than before, or someone has kin that they were said to lack.",
    "A revelation, a marriage, or 'brother' among monks.",
)
AGE = contradiction(
    "continuity_age",
    "Someone is younger than before, much older with no time passing, or at odds with their birth "
    "year.",
    "A flashback, or years that pass between chapters without remark.",
)


def _does_something(scene: Scene, sentence: Span, start: int, end: int) -> bool:
    """Whether the words from `start` to `end` are the subject of a plain deed or of speech."""
    acting, text = lexicon.table("continuity")["acting"], scene.text
    if source_at(text, start) is not Source.NARRATOR or explains(text, start, "returned_dead"):
        return False
    before = text.folded_narration[max(0, start - LOOKING_BACK) : start]
    if lexicon.pattern("vouching.looking_back").search(before):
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
            span = scene.text.span(death.start, death.start + len(death.quote))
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
    text = text_of(scene, death)
    return bool(
        lexicon.pattern("continuity.dated_death").search(death.quote.lower())
    ) or not lexicon.words("mourning").isdisjoint(text.vocabulary)


def _stays_dead(scene: Scene, name: str, death: Fact) -> bool:
    """Somebody who goes on acting was never dead, or has come back, or has been reported once."""
    if scene.planned is not None or not death.quote:
        return True
    character = next(c for c in scene.cast if c.name == name)
    called = lexicon.any_of((name, *character.aliases))
    acts = re.compile(rf"{called} (?:said|says|\w+ed)\b|(?:said|says) {called}")
    own = text_of(scene, death)
    if acts.search(own.narration, passage_at(own, death.start).end) or any(
        acts.search(text.narration) for text in scene.past.texts[death.scene :]
    ):
        return False
    return sum(bool(acts.search(text.narration)) for text in scene.book[scene.number :]) < 2


def _relative_acting(scene: Scene, name: str, loss: Fact) -> Iterator[Span]:
    talk, text = discourse(scene), scene.text
    one_of_a_kind = loss.object in ("mother", "father", "parent", "husband", "wife")
    remarried = any(
        f.explained for f in scene.past.ledger.history(name, f"number of {loss.object}")
    )
    if not one_of_a_kind or remarried or loss.source not in (Source.NARRATOR, Source.MEMORY):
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


@check(
    KINSHIP,
    needs=[Need.FACTS],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.kinship"),
)
def kinship(scene: Scene) -> Iterator[Finding]:
    rules = lexicon.table("continuity")
    for new in stated(scene, EVER, lambda predicate: predicate.startswith("kin of ")):
        old = standing(scene, new)
        other = new.predicate.removeprefix("kin of ")
        mirrored = earlier(scene, other, f"kin of {new.subject}", new.start)
        if any(is_far_fetched(scene, new, fact) for fact in (*mirrored[-1:], *filter(None, [old]))):
            continue
        if old and not agree("kin", new.object, old.object):
            yield Finding("continuity_kinship", *between(scene, new, old))
        elif (
            mirrored
            and mirrored[-1].object
            not in rules["inverse"].get(new.object, mirrored[-1].object).split()
        ):
            yield Finding("continuity_kinship", *between(scene, new, mirrored[-1]))
    reported = set()
    for new in stated(scene, NOW, lambda predicate: predicate.startswith("number of ")):
        relative = lexicon.same(new.predicate.removeprefix("number of "))
        narrower = [kin for kin, wider in rules["kind_of"].items() if wider == relative]
        if relative not in rules["kind_of"] and not narrower:
            continue
        others = narrower if new.object == "0" else [rules["kind_of"].get(relative, relative)]
        for kin in (relative, *others):
            old = next(iter(earlier(scene, new.subject, f"number of {kin}", new.start, NOW)), None)
            if old and (old.object == "0") != (new.object == "0") and new.subject not in reported:
                reported.add(new.subject)
                # People marry and have children; they seldom acquire siblings.
                fixed = "sibling" in (relative, *others) or relative in ("brother", "sister")
                yield Finding("continuity_kinship", *between(scene, new, old, certain=fixed))


def _years(value: str) -> int | None:
    digits = re.match(r"\d+", value)
    return int(digits[0]) if digits else None


def _year_of(scene: Scene, fact: Fact) -> int | None:
    found = re.search(r"\b(?:in|of|was|by) (1\d{3}|2\d{3})\b", paragraph_of(scene, fact))
    return int(found[1]) if found else None


@check(AGE, needs=[Need.FACTS], languages=lexicon.ENGLISH, cases=lexicon.cases("continuity.ages"))
def ages(scene: Scene) -> Iterator[Finding]:
    for new in stated(scene, EVER, lambda p: p == "born" or p.startswith("age beside ")):
        old = standing(scene, new)
        mirrored = earlier(
            scene, new.predicate.removeprefix("age beside "), f"age beside {new.subject}", new.start
        )
        if old and old.object != new.object:
            yield Finding("continuity_age", *between(scene, new, old))
        elif mirrored and mirrored[-1].object == new.object:
            yield Finding("continuity_age", *between(scene, new, mirrored[-1]))
    for new in stated(scene, (*NOW, Source.SPEAKER), "age".__eq__):
        age, year = _years(new.object), _year_of(scene, new)
        if new.source is Source.SPEAKER:
            yield from _spoken_age(scene, new)
            continue
        birth = next(iter(earlier(scene, new.subject, "born", new.start)), None)
        old = next(iter(earlier(scene, new.subject, "age", new.start, NOW)), None)
        was = _years(old.object) if old else None
        if age is None or age > 130:
            continue
        if birth and year and (born := _years(birth.object)) and year != born:
            if abs(year - born - age) >= AGE_SLACK:
                yield Finding("continuity_age", *between(scene, new, birth))
        elif old and was is not None and abs(age - was - _elapsed(scene, new, old)) >= AGE_SLACK:
            older = age > was
            if is_far_fetched(scene, new, old) or (not (new.certain and old.certain) and abs(age - was) > CHILDHOOD):
                continue
            if age < CHILDHOOD <= was - AGE_SLACK * 2:
                continue  # an adult who is suddenly a child is remembering
            around = re.sub(
                r"years? (?:old|of age)|(?:hour|day|week|month)s? (?:later|had passed|since)",
                "",
                paragraph_of(scene, new),
            )
            dated = year and _year_of(scene, old)
            if dated or not (older and has_cue(around, "time_passes")):
                yield Finding("continuity_age", *between(scene, new, old, certain=not older))


def _spoken_age(scene: Scene, new: Fact) -> Iterator[Finding]:
    """People lie about being of age, and round their years, but are seldom just a few out."""
    first, age = recent_texts(scene)[0][0], _years(new.object)
    said = earlier(scene, new.subject, "age", new.start, NOW)
    known = [f for f in said if f.scene >= first and not is_past_age(f)]
    gaps = [abs((_years(f.object) or 0) - (age or 0)) for f in known]
    if not gaps or is_past_age(new) or re.search(r"\bwas\b", new.quote) or age in _OF_AGE:
        return
    if AGE_SLACK <= min(gaps) <= 10 and not _years_pass(scene, known[0]):
        yield Finding("continuity_age", *between(scene, new, known[0], certain=False))


def is_past_age(fact: Fact) -> bool:
    then = lexicon.pattern("times.age_then").search(fact.quote.lower())
    return fact.source is Source.MEMORY or bool(then)


def _years_pass(scene: Scene, old: Fact) -> bool:
    since = (*scene.past.texts[old.scene - 1 :], scene.text)
    return any(lexicon.pattern("times.years_pass").search(text.folded_narration) for text in since)


def _elapsed(scene: Scene, new: Fact, old: Fact) -> int:
    """The years between two facts, where both paragraphs give a date."""
    now, then = _year_of(scene, new), _year_of(scene, old)
    return now - then if now and then else 0
