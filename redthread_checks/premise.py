"""A number or a side that is not the one in the premise or the author's notes."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from redthread_checks import lexicon, work
from redthread_checks.plan.stems import stems
from redthread_checks.readers.numbers import number_words, value
from redthread_core import Finding, Kind, Need, Related, Scene, Scope, Severity, Skip, Text, check

#: A number this many times larger or smaller is counting something else.
FAR_APART = 3
#: The sentence shares this many words with the author's, beside the noun, before code corrects it.
SURE_FROM = 2
SIDES = {"left", "right"}
_CLAUSE_BREAK = re.compile(r"[;:]|,? (?:and|but|as|though|while|since|because) ")

PREMISE_DETAIL = Kind(
    "premise_detail",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A thing that the premise or a note counts, or puts on the left or right, is given "
    "another number or side.",
    why="A model drifts from a number, above all under a penalty on repetition.",
    false_alarm="Another count of like things, or a witness who is wrong on purpose.",
    tags=("correctable", "contradiction"),
    best_effort=True,
    name="Differs from the premise",
)


class Detail(NamedTuple):
    """Such as "twelve times" or "left ear"."""

    start: int
    said: str
    #: A number, or a side.
    value: int | str
    noun: str


def _details(sentence: str) -> Iterator[Detail]:
    number = lexicon.any_of(number_words())
    amount = rf"\d[\d,]*(?<!,)|{number}(?:(?:[ -]|(?<=hundred) and ){number})*"
    pattern = rf"(?<![\w-])({amount}|left|right) (?:(?:more|extra|missing|long|whole) )?([^\W\d]+)"
    for found in re.finditer(pattern, sentence, re.IGNORECASE):
        said = found[1].lower()
        for noun in stems(found[2]):
            yield Detail(found.start(), found[1], value(said) or said, noun)


@lru_cache(maxsize=256)
def _authors_details(line: str) -> tuple[tuple[Detail, frozenset[str]], ...]:
    """Each with the other words of its clause."""
    return tuple(
        (detail, frozenset(stems(clause)) - {detail.noun, *stems(detail.said)})
        for clause in re.split(r"[,;:](?!\d)|\. ", line)
        for detail in _details(clause)
    )


def _clause_of(detail: Detail, sentence: str) -> list[str]:
    """Its stems. Everybody has both ears, so "deaf" in another clause says nothing of this one."""
    before = _CLAUSE_BREAK.split(sentence[: detail.start])[-1]
    return [*stems(before), *stems(_CLAUSE_BREAK.split(sentence[detail.start :])[0])]


def _rivals(one: int | str, other: int | str) -> bool:
    if isinstance(one, int) and isinstance(other, int):
        return 1 < min(one, other) < max(one, other) < FAR_APART * min(one, other)
    return {one, other} == SIDES


@check(
    PREMISE_DETAIL,
    needs=[Need.SPEC],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.premise_details"),
)
def premise_details(scene: Scene) -> Iterator[Finding]:
    story, text = scene.story, scene.text
    lines = [s.text for said in (story.premise, *story.notes) for s in Text(said).sentences]
    fixed = [(line, *pair) for line in lines for pair in _authors_details(line)]
    if not fixed:
        raise Skip("the premise counts nothing")
    planned = {(d.value, d.noun) for line in (*lines, *work.work(scene)) for d in _details(line)}
    names = set(stems(" ".join(scene.names)))
    for line, right, context in (row for row in fixed if row[1].noun in text.folded):
        for sentence in (s for s in text.sentences if right.noun in s.text.lower()):
            shared = context.intersection(stems(sentence.text))
            # With the author's own value beside it, the difference is meant.
            beside = [right.said, *(lexicon.words("other_side") if right.value in SIDES else ())]
            meant = re.search(rf"(?i)\b{lexicon.any_of(beside)}\b", sentence.text)
            for wrong in _details(sentence.text) if shared - names and not meant else ():
                rival = wrong.noun == right.noun and _rivals(wrong.value, right.value)
                if right.value in SIDES:
                    rival &= not (context - names).isdisjoint(_clause_of(wrong, sentence.text))
                if rival and (wrong.value, wrong.noun) not in planned:
                    start = sentence.start + wrong.start
                    # A side has but one rival, so any word of its clause settles it.
                    sure = len(shared) >= SURE_FROM or right.value in SIDES
                    said = right.said.capitalize() if wrong.said.istitle() else right.said.lower()
                    yield Finding(
                        "premise_detail",
                        text.span(start, start + len(wrong.said)),
                        f"{wrong.said!r} here, but {right.said!r} in the author's words.",
                        (Related(0, line),),
                        correction=said if sure else None,
                        certain=sure,
                    )
