"""Whether the narration keeps to the book's person and tense, and is language at all."""

import re
from collections.abc import Iterator
from itertools import accumulate, compress, groupby, pairwise
from operator import eq, itemgetter, sub

from redthread_checks import lexicon
from redthread_checks.cues import places
from redthread_checks.grams import content_words, merged
from redthread_checks.narration import Narrated, beyond, narrated
from redthread_core import (
    Finding,
    Kind,
    Scene,
    Scope,
    Severity,
    Skip,
    Span,
    Voice,
    check,
    words_in,
)

#: Third-person narration may say "I" in this many sentences of a page: a thought, a note.
STRAY_FIRST_PERSON = 3
#: A first-person narrator named this often, with no "I", is being written about.
NARRATOR_NAMED = 3
#: This many sentences running in the wrong tense are a drift.
DRIFT_SENTENCES = 4
#: Prose has more function words than this in any stretch of this many words.
SALAD_WORDS = 60
SALAD_GLUE = 9
RUN_ON_WORDS = 220

POV_SLIP = Kind(
    "pov_slip",
    Severity.MAJOR,
    Scope.PASSAGE,
    what="The narration leaves the book's person: it says 'I' in a third-person book, or names "
    "its own narrator in a first-person one. Speech and italics are exempt, and under four "
    "sentences of a page are MINOR.",
    why="The reader loses track of who is telling the story.",
    false_alarm="An unquoted letter, thoughts without italics, or a narrator who addresses us.",
    name="Slip of viewpoint",
)
TENSE_DRIFT = Kind(
    "tense_drift",
    Severity.MAJOR,
    Scope.PASSAGE,
    what="Four or more sentences of narration in a row are in the wrong tense.",
    why="The reader loses the time of the scene. Models slide into the tense of their outline.",
    false_alarm="A passage in the historic present, or a memory in a present-tense book.",
    name="Slip of tense",
)
WORD_SALAD = Kind(
    "word_salad",
    Severity.MAJOR,
    Scope.PASSAGE,
    what="Sixty words with almost no function words, a sentence of over 220, or one word "
    "eight times running.",
    why="A repetition penalty set too high bans 'the' and 'of', and the prose falls apart.",
    false_alarm="A catalogue, a stretch in another language, or a stream of consciousness.",
    tags=("expendable",),
)


def _voice(scene: Scene) -> Voice:
    if scene.voice is None:
        raise Skip("the book keeps to no one voice")
    return scene.voice


def _plain(sentence: Narrated) -> bool:
    """Narration that is not speech, a thought or something quoted in italics."""
    italic = "*" in sentence.text or "_" in sentence.text
    return not italic and lexicon.words("thinking").isdisjoint(sentence.words)


@check(
    POV_SLIP, languages=lexicon.ENGLISH, cases=lexicon.cases("voice.point_of_view"), streams=True
)
def point_of_view(scene: Scene) -> Iterator[Finding]:
    sentences, first_person = scene.text.derive(narrated), lexicon.words("first_person")
    planned = scene.planned is not None
    if _voice(scene).person == "third":
        slips = [s for s in sentences if not first_person.isdisjoint(s.words) and _plain(s)]
        spans = [sentence.span for sentence in slips]
        crowded = list(beyond(STRAY_FIRST_PERSON, spans))
        # A letter speaks to somebody; a narrator who has slipped does not.
        addressing = sum(not {"you", "your"}.isdisjoint(s.words) for s in sentences)
        sure = planned and bool(crowded) and 3 * addressing < len(spans)
        for span in spans if sure else (spans if planned else crowded)[:1]:
            yield Finding("pov_slip", span, "A third-person book says 'I'.", certain=sure)
    elif planned and scene.spec.viewpoint:
        message = f"{scene.spec.viewpoint} is the narrator, and should be 'I'."
        for span in _narrator_written_about(scene):
            yield Finding("pov_slip", span, message)


def _narrator_written_about(scene: Scene) -> list[Span]:
    """Sentences that name the narrator: all, if they outnumber those with "I", or else any run."""
    narrator = next(c for c in scene.cast if c.name == scene.spec.viewpoint)
    own = {narrator.name, *narrator.aliases}
    everyone = lexicon.any_of({name for c in scene.cast for name in (c.name, *c.aliases)})
    # With a title before it or another name after it, the name may be a relative's.
    titled = rf"(?i:{lexicon.any_of(lexicon.words('titles'))})\.? "
    name = re.compile(rf"\b(?:{everyone}|{titled}{everyone})\b(?! [A-Z])")
    told: list[Span | None] = []
    for sentence in scene.text.derive(narrated):
        span = sentence.span
        if not lexicon.words("first_person").isdisjoint(sentence.words):
            told.append(None)
        elif own.intersection(name.findall(scene.text.narration, span.start, span.end)):
            told.append(span)
    named = list(filter(None, told))
    runs = [list(filter(None, run)) for _, run in groupby(told, bool)]
    runs = [named] if 2 * len(named) >= len(told) else runs
    return [span for run in runs if len(run) >= NARRATOR_NAMED for span in run]


def tense_of(sentence: Narrated, names: frozenset[str]) -> str:
    """ "past" or "present" where a person does something in that tense, and otherwise ""."""
    subjects, adverbs = lexicon.words("subjects"), lexicon.words("adverbs")
    words = (word for word in sentence.words[:14] if word not in adverbs and word[-2:] != "ly")
    for subject, verb in pairwise(words):
        if (subject in subjects or subject in names) and verb not in names:
            if verb[-2:] == "ed" or verb in lexicon.words("past_verbs"):
                return "past"
            if subject in ("i", "we", "they"):
                present = verb in lexicon.words("plain_verbs") or verb in lexicon.words("tag_verbs")
            else:
                inflected = verb[-1] == "s" and verb[-2:] not in ("ss", "'s", "us")
                present = inflected and verb not in lexicon.words("not_verbs")
            if present:
                return "present"
    # "A dimly lit room" and "it must be left" are in no tense.
    if lexicon.words("past_verbs").intersection(sentence.words) - lexicon.words("adjectival"):
        return "past"
    return "present" if lexicon.pattern("tells.present_clause").match(sentence.text) else ""


@check(TENSE_DRIFT, languages=lexicon.ENGLISH, cases=lexicon.cases("voice.tense"), streams=True)
def tense(scene: Scene) -> Iterator[Finding]:
    wanted = _voice(scene).tense
    plain = (s for s in scene.text.derive(narrated) if s.words and _plain(s))
    tensed = ((found, s.span) for s in plain if (found := tense_of(s, scene.names)))
    for found, group in groupby(tensed, itemgetter(0)):
        if found != wanted and len(run := [span for _, span in group]) >= DRIFT_SENTENCES:
            span = scene.text.span(run[0].start, run[-1].end)
            message = f"{len(run)} sentences leave the {wanted} tense."
            # A present-tense book may look back, and a bare manuscript has no stated voice.
            sure = scene.planned is not None and (
                wanted == "past" or len(run) >= 2 * DRIFT_SENTENCES
            )
            yield Finding("tense_drift", span, message, certain=sure)


@check(WORD_SALAD, languages=lexicon.ENGLISH, cases=lexicon.cases("voice.salad"), streams=True)
def salad(scene: Scene) -> Iterator[Finding]:
    text, words = scene.text, scene.text.words
    glue = [0, *accumulate(map(lexicon.words("function").__contains__, words))]
    thin = places(map(sub, glue[SALAD_WORDS:], glue), frozenset(range(SALAD_GLUE)))
    for first, count in merged(thin, SALAD_WORDS):
        rough = text.word_span(first, count)
        # The window laps over sound sentences at both ends, which must not be cut with it.
        inside = [s for s in text.sentences if rough.start <= (s.start + s.end) // 2 < rough.end]
        inside = [s for s in inside if _glue_share(s.text) < 0.25] or [rough]
        span = text.span(inside[0].start, inside[-1].end)
        yield Finding("word_salad", span, "The grammar has dropped out.")
    if thin:
        return
    for sentence in text.sentences:
        if sentence.text.count(" ") >= RUN_ON_WORDS:
            yield Finding("word_salad", sentence, "One sentence runs on and on.")
    echoes = compress(range(len(words)), map(eq, words, words[7:]))
    stuck = [at for at in echoes if len(set(words[at : at + 8])) == 1]
    for first, count in merged(stuck, 8):
        yield Finding("word_salad", text.word_span(first, count), "One word repeats and repeats.")
    for word in text.vocabulary:
        if len(word) > 45 and (place := text.locate(word)):
            yield Finding("word_salad", place, "This is not a word.")


def _glue_share(sentence: str) -> float:
    words = words_in(sentence)
    return 1 - len(content_words(words)) / max(1, len(words))
