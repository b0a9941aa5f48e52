"""Where named people go, and what they learn."""

import re
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_core import Fact, FactKind, Scene, reader


@reader(languages=lexicon.ENGLISH)
def doings(scene: Scene) -> Iterator[Fact]:
    text = scene.text
    names = {alias: c.name for c in scene.cast for alias in (c.name, *c.aliases)}
    if not names:
        return
    for mention in re.finditer(rf"\b{lexicon.any_of(names)}\b", text.narration):
        found = lexicon.pattern("doings.after_name").match(text.narration, mention.end())
        if found and found.lastgroup:
            sentence = text.sentence_at(mention.start())
            predicate = found.lastgroup
            kind = {"location": FactKind.STATE, "knows": FactKind.KNOWLEDGE, "did": FactKind.EVENT}
            yield Fact(
                names[mention[0]],
                predicate,
                found[predicate],
                kind[predicate],
                sentence.text,
                sentence.start,
            )
