"""A character given a surname that the story file does not give them."""

import re
from collections.abc import Iterator
from functools import cache

from redthread_checks import lexicon
from redthread_checks.continuity.names import names_in
from redthread_checks.readers.vouching import explains
from redthread_core import (
    Character,
    Finding,
    Kind,
    Need,
    Scene,
    Scope,
    Severity,
    Story,
    check,
    words_in,
)

WRONG_SURNAME = Kind(
    "wrong_surname",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A character's first name is joined to a surname that is not theirs in the story file.",
    why="A model swaps the names that it is shown, and so invents marriages and families.",
    false_alarm="A married or an assumed name; add it to their aliases.",
    tags=("correctable",),
    best_effort=True,
)


@cache
def _ordinary() -> frozenset[str]:
    return (lexicon.common_words() | lexicon.words("titles")) - lexicon.words("given_names")


def _has_family(character: Character, story: Story) -> bool:
    """As with "his widow Ana", who may well bear the surname of somebody else in the cast."""
    beside = re.findall(rf"(\w+),? {re.escape(character.name)}\b", story.premise)
    said = words_in(" ".join((character.role, character.ties, *beside)))
    return not lexicon.words("kin").union(lexicon.words("bereaved")).isdisjoint(said)


@check(
    WRONG_SURNAME,
    needs=[Need.STORY],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.surnames"),
)
def surnames(scene: Scene) -> Iterator[Finding]:
    text, titles = scene.text, lexicon.words("titles")
    parts = {
        c: [w for w in c.name.split() if w.lower().strip(".") not in titles]
        for c in scene.story.cast
    }
    given = [names[0] for names in parts.values() if names]
    known = set(words_in(" ".join((scene.story.premise, *(f"{c.name} {c.role}" for c in parts)))))
    for found in text.derive(names_in):
        if (
            given.count(found.word) != 1
            or not found.after
            or found.after in given
            or found.after.lower() in lexicon.words("places")
        ):
            continue
        first, last = found.word.lower(), found.after.lower()
        if first in _ordinary() or (last in _ordinary() and last not in scene.names):
            continue
        character, own = next(pair for pair in parts.items() if pair[1][:1] == [found.word])
        span = text.span(found.start, found.start + len(f"{found.word} {found.after}"))
        # As in "she told Ana Quill was late", or "the Chief Inspector".
        no_name = lexicon.pattern("continuity.before_no_name").search(
            text.folded[max(0, span.start - 12) : span.start]
        )
        theirs = last in words_in(" ".join((character.name, *character.aliases)))
        borrowed = bool(own[1:]) or (last in known and not _has_family(character, scene.story))
        if borrowed and not (theirs or no_name or explains(scene.text, span.start, "name_changed")):
            message = f"{span.text} here, but {character.name} in the story file."
            yield Finding("wrong_surname", span, message, correction=" ".join(own))
