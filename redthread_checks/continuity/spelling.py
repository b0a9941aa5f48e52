"""A name in the cast, misspelt by a letter."""

import re
from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.continuity.names import letters_changed
from redthread_core import Finding, Kind, Need, Scene, Scope, Severity, check

#: Shorter names that differ by a letter, such as Tam and Tim, are as likely two people.
NAME_LETTERS = 5

MISSPELT_NAME = Kind(
    "misspelt_name",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A name that the plan does not have is a letter or two from one that it has.",
    why="A model drifts to a commoner spelling, and the reader takes it for somebody else.",
    false_alarm="A passer-by with a like name, or a pet name; add it to their aliases.",
    tags=("correctable",),
    best_effort=True,
)


def _one_letter_off(one: str, other: str) -> bool:
    if one[0] != other[0] or abs(len(one) - len(other)) > 1:
        return False
    return letters_changed(one, other) == 1 and one.rstrip("s") != other.rstrip("s")


def _by_its_next_word(found: re.Match[str], premise: str) -> list[str]:
    """ "Sluze Four" can only be the premise's "Sluice Four"."""
    following = re.compile(r" [A-Z]\w{2,}").match(found.string, found.end())
    like = re.findall(rf"\b{found[0][:3]}\w+(?={following[0]}\b)", premise) if following else []
    return [name for name in dict.fromkeys(like) if letters_changed(found[0], name) <= 2]


@check(
    MISSPELT_NAME,
    needs=[Need.SPEC],
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("continuity.misspelt_names"),
)
def misspelt_names(scene: Scene) -> Iterator[Finding]:
    story, text, ordinary = scene.story, scene.text, lexicon.never_names()
    word = re.compile(rf"\b[A-Z][^\W\dA-Z]{{{NAME_LETTERS - 1},}}\b")
    names = {name for person in story.cast for name in word.findall(person.name)}
    planned = " ".join((story.premise, story.setting, *story.places, *story.notes)).lower()
    for found in word.finditer(text.raw):
        said = found[0].lower()
        if said in scene.names or said in ordinary or said in planned:
            continue
        meant = [n for n in names if n.lower() not in ordinary and _one_letter_off(found[0], n)]
        meant = meant or _by_its_next_word(found, story.premise)
        if len(meant) == 1:
            message = f"{found[0]} here, but {meant[0]} in the plan."
            yield Finding("misspelt_name", text.span(*found.span()), message, correction=meant[0])
