"""Sentence shapes that a model falls into."""

import re
from collections.abc import Iterator
from itertools import groupby
from math import sqrt

from redthread_checks import lexicon
from redthread_checks.narration import Narrated, beyond, matching, narrated, stretches
from redthread_core import Finding, Kind, Scene, Scope, Severity, Skip, check

RECAP_SENTENCES = 4
DISTANT_SHARE = 0.4
#: Shares and spreads mean nothing over fewer sentences than this.
FEWEST_SENTENCES = 10
ANAPHORA_SENTENCES = 3
ABSOLUTES_ALLOWED = 2
#: The standard deviation of sentence length, in words.
FLAT_UNDER = 3.5

RECAP_BLOCK = Kind(
    "recap_block",
    Severity.MINOR,
    Scope.PASSAGE,
    what="Four or more sentences in a row are in the past perfect.",
    why="The scene stands still while the past is retold.",
    false_alarm="Backstory, or reported speech. Novelists do this too often for it to block.",
    name="Long recap",
)
SUMMARY_DISTANCE = Kind(
    "summary_distance",
    Severity.MINOR,
    Scope.SCENE,
    what="40% or more of the scene's sentences are in the past perfect.",
    why="The scene is reported from afterwards, and never happens on the page.",
    false_alarm="A chapter of backstory.",
    name="Scene told as summary",
)
ANAPHORA = Kind(
    "anaphora",
    Severity.MAJOR,
    Scope.PASSAGE,
    what="Sentences of narration in a row open with the same three words. Three sentences are "
    "MINOR; four block.",
    why="It is how a loop begins.",
    false_alarm="A rhetorical build.",
    tags=("expendable",),
    name="Sentences that open alike",
)
STACKED_ABSOLUTES = Kind(
    "stacked_absolutes",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="A third sentence on one page trails two phrases like ', her eyes wide, her voice low'.",
    why="One is ordinary; a page of them is a template.",
    false_alarm="A set piece of portraiture.",
    tags=("ornament",),
    name="Trailing phrases",
)
FLAT_RHYTHM = Kind(
    "flat_rhythm",
    Severity.MINOR,
    Scope.SCENE,
    what="Sentence lengths have a standard deviation under 3.5 words.",
    why="Sentences of one length lull the reader.",
    false_alarm="Clipped dialogue, or a deliberately plain style.",
)


def _past_perfect(sentence: Narrated) -> bool:
    if sentence.has_speech or ("had" not in sentence.words and "'d " not in sentence.text):
        return False
    return lexicon.pattern("tells.past_perfect").search(sentence.text) is not None


@check(
    RECAP_BLOCK,
    SUMMARY_DISTANCE,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("tells.recaps"),
    streams=True,
)
def recaps(scene: Scene) -> Iterator[Finding]:
    sentences = scene.text.derive(narrated)
    marks = [_past_perfect(sentence) for sentence in sentences]
    for span in stretches(scene.text, sentences, marks, RECAP_SENTENCES):
        yield Finding("recap_block", span, "This stretch recaps, in the past perfect.")
    if len(marks) >= FEWEST_SENTENCES and (share := sum(marks) / len(marks)) >= DISTANT_SHARE:
        yield Finding("summary_distance", None, f"{share:.0%} of the sentences are past perfect.")


@check(ANAPHORA, cases=lexicon.cases("tells.anaphora"), streams=True)
def anaphora(scene: Scene) -> Iterator[Finding]:
    def opener(sentence: Narrated) -> list[str]:
        return sentence.words[:3] if len(sentence.words) > 3 and not sentence.has_speech else []

    for words, group in groupby(scene.text.derive(narrated), opener):
        if words and len(run := list(group)) >= ANAPHORA_SENTENCES:
            # The first two may stay: a pair is a figure of speech.
            span = scene.text.span(run[2].span.start, run[-1].span.end)
            message = f"{len(run)} sentences running open {' '.join(words)!r}."
            yield Finding("anaphora", span, message, certain=len(run) > ANAPHORA_SENTENCES)


@check(
    STACKED_ABSOLUTES,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("tells.absolutes"),
    streams=True,
)
def absolutes(scene: Scene) -> Iterator[Finding]:
    stacked = [
        sentence.span
        for sentence, first in matching(scene.text, "tells.absolute")
        if re.search(first.re, sentence.text[first.end() :])
    ]
    for span in beyond(ABSOLUTES_ALLOWED, stacked):
        yield Finding("stacked_absolutes", span, "Another sentence trails two absolute phrases.")


@check(FLAT_RHYTHM, languages=lexicon.ENGLISH, cases=lexicon.cases("tells.rhythm"))
def rhythm(scene: Scene) -> Iterator[Finding]:
    lengths = [sentence.text.count(" ") + 1 for sentence in scene.text.sentences]
    if len(lengths) < FEWEST_SENTENCES:
        raise Skip(f"needs {FEWEST_SENTENCES} sentences")
    mean = sum(lengths) / len(lengths)
    spread = sqrt(sum((length - mean) ** 2 for length in lengths) / len(lengths))
    if spread < FLAT_UNDER:
        yield Finding(
            "flat_rhythm", None, f"Sentences run {mean:.0f} words, give or take {spread:.1f}."
        )
