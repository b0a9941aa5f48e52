"""Stage business: nods, sighs and narrowing eyes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.narration import Narrated, beyond, dialogue_share, narrated
from redthread_core import Finding, Kind, Scene, Scope, Severity, Span, Text, check

SAME_GESTURE_ALLOWED = 2
#: Gestures for each 1,000 words: so many in narration, and so many more in pure dialogue.
DENSITY, DENSITY_IN_DIALOGUE = 9, 12
FEWEST_WORDS = 100
#: A movement belongs to a body part within this many words of it.
REACH = 3

GESTURE_TIC = Kind(
    "gesture_tic",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="One gesture, such as a nod or narrowed eyes, comes a third time on a page (MINOR) or a "
    "fourth, whoever makes it.",
    why="A gesture that keeps coming back fills a pause and tells nothing.",
    false_alarm="A nervous habit that the story is about.",
    name="Gesture repeated on a page",
)
GESTURE_DENSITY = Kind(
    "gesture_density",
    Severity.MINOR,
    Scope.SCENE,
    what="More than 9 gestures in 1,000 words, with up to 12 more allowed for dialogue.",
    why="Every line of speech has been given its twitch.",
    false_alarm="A scene played in silence.",
    name="Too many gestures",
)


class Gesture(NamedTuple):
    #: The same for every inflection, such as "eyes narrow".
    key: str
    words: str
    sentence: Span


@cache
def _stems(name: str) -> dict[str, str]:
    """Every inflection of the verbs in a list, whose irregular ones are written shake/shook."""
    forms: dict[str, str] = {}
    for entry in lexicon.words(name):
        stem, *irregular = entry.split("/")
        roots = (stem.removesuffix("e"), stem + stem[-1])
        inflected = [
            stem + "s",
            stem + "es",
            *(root + end for root in roots for end in ("ed", "ing")),
        ]
        forms |= dict.fromkeys((*inflected, *irregular), stem)
    return forms


def _is_a_things(sentence: Narrated, at: int) -> bool:
    """Lights blink, the wind sighs and the dark swallows, and none of that is a gesture."""
    words, things = sentence.words, lexicon.words("restless_things")
    if things.isdisjoint(sentence.words):
        return False
    if words[at].endswith("ing") and not things.isdisjoint(words[at + 1 : at + REACH]):
        return not at or words[at + 1] not in lexicon.words("function")
    named = {name.lower() for name in re.findall(r"\b[A-Z]\w+", sentence.span.text)}
    named -= lexicon.never_names()
    people = named | lexicon.words("subjects") | lexicon.words("people") | {"eyes", "you"}
    subjects = [word for word in words[:at] if word in people or word in things]
    if not subjects or subjects[-1] not in things:
        return False
    # In "he put out the light and blinked" the light does nothing.
    between = words[at - words[:at][::-1].index(subjects[-1]) : at]
    return subjects[0] in things or (
        {"and", "then", "before"}.isdisjoint(between)
        and (bool(between) or not words[at].endswith("ing"))
    )


def gestures(text: Text) -> list[Gesture]:
    bare, moves, parts = (
        _stems("bare_gestures"),
        _stems("movements"),
        lexicon.words("gesture_parts"),
    )
    cues, found = parts.union(bare), []
    for sentence in text.derive(narrated):
        if cues.isdisjoint(sentence.words):
            continue
        words = sentence.words
        for at, word in enumerate(words):
            if word in bare:
                if not _is_a_things(sentence, at):
                    found.append(Gesture(bare[word], word, sentence.span))
            elif word in parts:
                near = (*range(at + 1, min(len(words), at + REACH)), *range(max(0, at - REACH), at))
                if (verb := next((n for n in near if words[n] in moves), None)) is not None:
                    said = " ".join(words[min(at, verb) : max(at, verb) + 1])
                    found.append(Gesture(f"{word} {moves[words[verb]]}", said, sentence.span))
    return found


@check(
    GESTURE_TIC,
    GESTURE_DENSITY,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("tells.stage_business"),
    streams=True,
)
def stage_business(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    by_key: dict[str, dict[Span, str]] = {}
    for gesture in text.derive(gestures):
        by_key.setdefault(gesture.key, {})[gesture.sentence] = gesture.words
    for uses in by_key.values():
        glaring = set(beyond(SAME_GESTURE_ALLOWED + 1, list(uses)))
        for span in beyond(SAME_GESTURE_ALLOWED, list(uses)):
            message = f"{uses[span]!r} again: this page has had its share."
            yield Finding("gesture_tic", span, message, about=uses[span], certain=span in glaring)
    rate = 1000 * len(text.derive(gestures)) / max(1, text.word_count)
    limit = DENSITY + DENSITY_IN_DIALOGUE * dialogue_share(text)
    if text.word_count >= FEWEST_WORDS and rate > limit:
        yield Finding(
            "gesture_density", None, f"{rate:.0f} gestures in 1,000 words; {limit:.0f} is plenty."
        )
