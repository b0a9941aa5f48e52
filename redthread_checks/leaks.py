"""Words that came from the brief, or that the author has banned."""

import re
from collections.abc import Iterable, Iterator

from redthread_checks import lexicon, meant
from redthread_checks.grams import content_words, shared_runs
from redthread_core import (
    Finding,
    Kind,
    Need,
    Related,
    Scene,
    Scope,
    Severity,
    Skip,
    Span,
    check,
    words_in,
)

#: A run this long from a style sample is borrowed.
SAMPLE_RUN = 6
#: A scene may share this many words with its beats by chance, and no more.
BRIEF_RUN = 10
#: A run with fewer content words than this, names aside, is idiom.
CONTENT_WORDS = 3

STYLE_LEAK = Kind(
    "style_leak",
    Severity.MAJOR,
    Scope.PASSAGE,
    what="Six or more words in a row come from a style sample.",
    why="A sample shows a manner. Its words belong to another text, perhaps another author's.",
    false_alarm="The sample is an excerpt from this very scene.",
    tags=("expendable",),
    name="Copied from a style sample",
)
BRIEF_LEAK = Kind(
    "brief_leak",
    Severity.MAJOR,
    Scope.PASSAGE,
    what="Ten or more words in a row come from the scene's beats, the premise or the instructions.",
    why="The model has pasted its outline where it should have staged it.",
    false_alarm="Narration that the author put in a beat so that it would be used.",
    name="Copied from the plan",
)
BANNED_PHRASE = Kind(
    "banned_phrase",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="A word or phrase from the story's `banned` list, as whole words in any case.",
    why="The author said so.",
    false_alarm="The same word in an innocent sense.",
)


def _borrowed(scene: Scene, sources: Iterable[str], size: int) -> Iterator[tuple[Span, str]]:
    text, seen = scene.text, set[int]()
    for source in sources:
        for first, count in shared_runs(text.words, words_in(source), size):
            own = sorted(set(range(first, first + count)) - meant.refrain_words(scene))
            telling = set(content_words(text.words[at] for at in own)) - scene.names
            if len(telling) >= CONTENT_WORDS and first not in seen:
                seen.update(range(first, first + count))
                yield text.word_span(first, count), source


@check(STYLE_LEAK, needs=[Need.STORY], cases=lexicon.cases("copying.style_leaks"), streams=True)
def style_leaks(scene: Scene) -> Iterator[Finding]:
    if not scene.story.voice.samples:
        raise Skip("the story has no style samples")
    for span, sample in _borrowed(scene, scene.story.voice.samples, SAMPLE_RUN):
        yield Finding(
            "style_leak", span, "This is lifted from a style sample.", (Related(0, sample),)
        )


def _is_the_secret_spoken(scene: Scene, span: Span) -> bool:
    """A confession may have no other words for the facts than the author's."""
    plan, said = scene.plan, " ".join(words_in(span.text))
    due = (t.secret for t in plan.story.threads if plan.reveal_scene(t) == scene.number)
    return scene.text.is_spoken(span.start) and any(said in " ".join(words_in(s)) for s in due)


@check(BRIEF_LEAK, needs=[Need.SPEC], cases=lexicon.cases("copying.brief_leaks"), streams=True)
def brief_leaks(scene: Scene) -> Iterator[Finding]:
    spec = scene.spec
    owed = [line for transition in spec.transitions for line in transition.obligations]
    outline = [*(beat.intent for beat in spec.beats), spec.summary, *owed, scene.story.premise]
    for span, source in _borrowed(scene, [*outline, scene.instructions], BRIEF_RUN):
        dictated = source in outline and meant.is_dictated(scene.text, span, source)
        if not (dictated or _is_the_secret_spoken(scene, span)):
            yield Finding("brief_leak", span, "This repeats the brief word for word.")
    for paragraph in scene.text.paragraphs:
        unpunctuated = paragraph.text[-1].isalnum() and " " in paragraph.text
        if unpunctuated and any(paragraph.text in line for line in outline):
            yield Finding("brief_leak", paragraph, "A piece of the outline stands as a heading.")


@check(BANNED_PHRASE, needs=[Need.STORY], cases=lexicon.cases("copying.bans"), streams=True)
def bans(scene: Scene) -> Iterator[Finding]:
    if not scene.story.voice.banned:
        raise Skip("the story bans nothing")
    for phrase in scene.story.voice.banned:
        if words := words_in(phrase):
            whole = r"(?<![^\W_])" + r"[\W_]+".join(map(re.escape, words)) + r"(?![^\W_])"
            for span in scene.text.find(whole, scene.text.folded):
                yield Finding("banned_phrase", span, f"The author bans {phrase!r}.", about=phrase)
