"""The model reads facts; code finds the sentence for each, or drops it."""

import zlib
from collections.abc import Iterator
from typing import Any

from redthread_checks import lexicon
from redthread_checks.probes.judging import wording
from redthread_checks.readers.discourse import Discourse, discourse
from redthread_checks.readers.numbers import value
from redthread_core import (
    Fact,
    FactKind,
    Need,
    Request,
    Scene,
    Span,
    Text,
    ask_json,
    object_schema,
    reader,
    words_in,
)

#: Passages end where their own words say, so that an edit changes only the one it falls in.
SHORTEST, LONGEST = 900, 2400
FACTS = 6
_CHANGED = {"eyes": "eyes_changed", "hair": "hair_changed", "scar": "another_mark"}


def passages(text: Text) -> Iterator[Span]:
    start = 0
    for paragraph in text.paragraphs:
        size, natural = (
            paragraph.end - start,
            zlib.crc32(paragraph.text.encode("utf-8", "replace")) % 3 == 0,
        )
        if paragraph is text.paragraphs[-1] or size >= LONGEST or (size >= SHORTEST and natural):
            yield text.span(start, min(paragraph.end, start + 3 * LONGEST))
            start = paragraph.end


@reader(needs=[Need.MODEL], languages=lexicon.ENGLISH, cases=lexicon.cases("probes.extraction"))
def extraction(scene: Scene) -> Iterator[Fact]:
    talk, attributes = discourse(scene), lexicon.table("probes")["attributes"]
    for passage in passages(scene.text):
        within = (p for p in scene.text.paragraphs if passage.overlaps(p))
        names = sorted({mention.character.name for p in within for mention in talk.mentions(p)})
        if not names:
            continue
        row = object_schema(
            who={"type": "string", "enum": names},
            attribute={"type": "string", "enum": list(attributes)},
            value={"type": "string", "maxLength": 40},
        )
        prompt = wording(
            "extraction",
            passage=passage.text.strip(),
            names=", ".join(names),
            attributes=", ".join(attributes),
        )
        schema = object_schema(facts={"type": "array", "items": row, "maxItems": FACTS})
        request = Request("read", prompt, 45 * FACTS, system=wording("system"), schema=schema)
        claims = ask_json(scene.model, request, 2).data["facts"]
        yield from dict.fromkeys(filter(None, (_aligned(claim, passage, talk) for claim in claims)))


def _aligned(claim: dict[str, Any], passage: Span, talk: Discourse) -> Fact | None:
    """The sentence that holds the value's words, names the attribute and is about that person."""
    text, attribute = talk.text, claim["attribute"]
    evidence = lexicon.table("probes")["evidence"].get(attribute, "").split()
    said = [word for word in words_in(claim["value"]) if word not in lexicon.words("function")]
    if attribute in ("eyes", "hair"):
        said = [word for word in said if word in lexicon.words(f"{attribute.rstrip('s')}_colours")]
    for sentence in (s for s in text.sentences if passage.contains(s)) if said else ():
        words = words_in(sentence.text)
        if attribute == "age":
            age = value(" ".join(said))
            stated = age > 0 and age == value(" ".join(words))
        else:
            stated = set(said) <= set(words)
        if not stated or (evidence and set(evidence).isdisjoint(words)):
            continue
        anchor = text.folded.find(said[0], sentence.start, sentence.end)
        owner, source = (
            talk.nearest(max(anchor, sentence.start)),
            talk.source(max(anchor, sentence.start)),
        )
        if owner and owner.name == claim["who"] and source:
            return Fact(
                owner.name,
                attribute,
                str(age) if attribute == "age" else " ".join(said),
                FactKind(lexicon.table("probes")["attributes"][attribute]),
                sentence.text,
                sentence.start,
                source,
                certain=owner.certain,
                explained=attribute in _CHANGED
                and talk.explains(sentence.start, _CHANGED[attribute]),
            )
    return None
