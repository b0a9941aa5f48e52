"""Turn a model's rows into facts. Only a value that code can see in its sentence is certain."""

import re
from collections.abc import Mapping
from typing import Any

from redthread_checks import lexicon
from redthread_checks.readers.numbers import number_words, value
from redthread_checks.readers.placing import located
from redthread_core import Fact, FactKind, Scene, Source, words_in

SOURCES = {
    "narrator": Source.NARRATOR,
    "speaker": Source.SPEAKER,
    "memory": Source.MEMORY,
    "dream": Source.DREAM,
}


def full_name(scene: Scene, called: str) -> str:
    """A person's name as the cast has it, and "Ana's coat" under it too."""
    owner, mark, thing = " ".join(called.replace("’", "'").split()).partition("'s ")
    names = [c.name for c in scene.cast if owner in (c.name, *c.aliases)]
    names = names or [c.name for c in scene.cast if {*owner.split()} <= {*c.name.split()}]
    bare = re.sub(r"^(?:[Tt]he|[Aa]n?) ", "", owner)
    return (names[0] if len(names) == 1 else bare) + mark + thing


def fact_from(row: Mapping[str, Any], scene: Scene) -> Fact | None:
    sentence, said = located(scene.text, row["quote"]), " ".join(row["value"].split())
    attribute = " ".join(row["attribute"].lower().split())
    if not (sentence and words_in(row["subject"]) and words_in(said) and attribute):
        return None
    subject, source = full_name(scene, row["subject"]), SOURCES[row["source"]]
    quoted = scene.text.locate(row["quote"]) or sentence
    if source is Source.NARRATOR and scene.text.is_spoken((quoted.start + quoted.end) // 2):
        source = Source.SPEAKER
    compared = _compared(attribute, said, sentence.text, scene)
    kinds = lexicon.table("probes")["attributes"]
    kind = FactKind.DETAIL if row["lasting"] == "yes" else FactKind.STATE
    if compared:
        kind = FactKind(kinds[attribute])
    elif attribute in kinds or lexicon.pattern("probes.reserved").match(attribute):
        attribute = f"{attribute}, as described"
    return Fact(
        subject,
        attribute,
        compared or said,
        kind,
        sentence.text,
        sentence.start,
        source,
        explained=row["changed"] == "yes",
    )


def _compared(attribute: str, said: str, sentence: str, scene: Scene) -> str:
    """The value in the form that the continuity checks compare; empty if it has no such form."""
    if attribute not in lexicon.table("probes")["attributes"]:
        return ""
    if not scene.language.startswith("en"):
        return said if attribute in ("occupation", "birthplace", "carries") else ""
    words = words_in(sentence)
    told = [word for word in words_in(said) if word not in lexicon.words("function")]
    if attribute == "status":
        return "dead" if told == ["dead"] else ""
    if attribute == "age":
        numbers = re.findall(rf"\d+|(?:\b{lexicon.any_of(number_words())}\b ?)+", " ".join(words))
        age = value(" ".join(told))
        return str(age) if age and age in map(value, numbers) else ""
    if attribute in ("eyes", "hair"):
        told = [word for word in told if word in lexicon.words(f"{attribute.rstrip('s')}_colours")]
    return " ".join(told) if set(told) <= set(words) else ""
