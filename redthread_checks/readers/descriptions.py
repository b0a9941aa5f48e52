"""What things look like: any noun's colour, material, make or side, and whose it is."""

from collections.abc import Iterator
from functools import cache

from attrs import evolve

from redthread_checks import lexicon
from redthread_checks.readers.discourse import Discourse
from redthread_checks.readers.phrases import Phrase, Sentence
from redthread_checks.readers.vouching import explains, source_at
from redthread_core import Fact, FactKind, Span

_SIDES = ("left", "right")


@cache
def makes() -> dict[str, str]:
    """What each make or breed is a sort of."""
    listed = lexicon.table("continuity")["makes"]
    return {make: thing for thing, names in listed.items() for make in names.split()}


@cache
def cues() -> frozenset[str]:
    return lexicon.words("qualities").union(_SIDES, map(str.lower, makes()))


def descriptions(talk: Discourse, span: Span) -> Iterator[Fact]:
    sentence = Sentence(talk, span)
    for at, word in enumerate(sentence.words):
        if word not in cues() and not word.isupper():
            continue
        facts = [
            *(_sided(sentence, at) if word in _SIDES else ()),
            *(_qualified(sentence, at) if word in lexicon.words("qualities") else ()),
            *(_made_by(sentence, at) if _make(word) in makes() else ()),
        ]
        for fact, changes in facts:
            if source := source_at(talk.text, sentence.starts[at]):
                lasting = fact.kind is FactKind.DETAIL or fact.predicate == "side"
                changed = (
                    sentence.word(at - 1) in lexicon.words("becoming")
                    or sentence.word(at + 1) == "now"
                    or explains(talk.text, span.start, changes, lasting)
                )
                yield evolve(
                    fact,
                    quote=span.text,
                    start=span.start,
                    source=source,
                    explained=fact.explained or changed,
                )


def _make(word: str) -> str:
    return word.split("_")[0].title() if word.isupper() else word


def _of_thing(phrase: Phrase, predicate: str, value: str) -> Fact:
    """A thing that is brought in with "a" may be a second one, so it contradicts nothing."""
    noun, owner = lexicon.same(phrase.noun.lower()), phrase.owner
    return Fact(
        f"{owner.name}'s {noun}" if owner else f"the {noun}",
        predicate,
        value if predicate == "sort" else lexicon.same(value),
        FactKind.DETAIL
        if owner and (phrase.predicated or noun in lexicon.words("durables"))
        else FactKind.EVENT,
        certain=bool(owner and owner.certain),
        explained=not (phrase.is_definite or (owner and phrase.predicated)),
    )


def _qualified(sentence: Sentence, at: int) -> Iterator[tuple[Fact, str]]:
    value, phrase = sentence.words[at], sentence.described_by(at)
    if phrase is None or sentence.word(at + 1) in lexicon.words("colours"):
        return
    noun = lexicon.same(phrase.noun)
    if noun in ("eyes", "hair"):
        if (
            phrase.owner
            and phrase.article not in ("a", "an")
            and value in lexicon.words(f"{noun.rstrip('s')}_colours")
        ):
            fact = Fact(phrase.owner.name, noun, lexicon.same(value), certain=phrase.owner.certain)
            yield fact, f"{noun}_changed"
        return
    if noun.isupper():
        noun = makes().get(_make(noun), "")
    elif noun == "tree":
        return
    if not noun or noun in lexicon.words("not_objects") or noun in lexicon.words("body_parts"):
        return
    hairy = noun in lexicon.words("whiskers") and value in lexicon.words("hair_colours")
    if hairy or value in lexicon.words("colours"):
        yield _of_thing(phrase._replace(noun=noun), "colour", value), "object_changed"
    elif value in lexicon.words("materials"):
        yield _of_thing(phrase._replace(noun=noun), "made of", value), "object_changed"


def _made_by(sentence: Sentence, at: int) -> Iterator[tuple[Fact, str]]:
    make = _make(sentence.words[at])
    phrase = sentence.headed(makes()[make], at)
    if phrase.noun == "tree" and sentence.word(at + 1) != "tree":
        return
    if phrase.article and sentence.word(at + 1) != "-":
        yield _of_thing(phrase, "make" if make[0].isupper() else "sort", make), "object_changed"


def _sided(sentence: Sentence, at: int) -> Iterator[tuple[Fact, str]]:
    side = sentence.words[at]
    following = (sentence.word(at + 1), sentence.word(at + 2))
    part = next((word for word in following if word in lexicon.words("sided")), "")
    phrase = sentence.headed(part, at)
    if not part or not phrase.article or following[0] in lexicon.words("function"):
        return
    marks = lexicon.words("marks").intersection(map(lexicon.same, sentence.words))
    owner = phrase.owner
    if not lexicon.words("sound").isdisjoint(sentence.words[max(0, at - 2) : at]):
        return
    if owner:
        for mark in sorted(marks):
            yield Fact(owner.name, mark, f"{side} {part}", certain=owner.certain), "another_mark"
    yield _of_thing(phrase, "side", side), "another_mark"
