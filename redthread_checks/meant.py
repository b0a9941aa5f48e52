"""Repetition that is meant: what the plan calls for, and what is plainly a figure of speech."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from redthread_checks import lexicon, work
from redthread_checks.caching import for_the_same_object
from redthread_checks.cues import word_places
from redthread_checks.grams import content_words
from redthread_core import Scene, Span, Story, Text, words_in

#: Words that come more often than this in one scene are a loop, whatever the plan says.
MOST_TIMES = 4
#: A line that the plan quotes is a refrain from this many words.
REFRAIN_WORDS = 3
#: A repeat is the one that the premise calls for if they have this many words in common.
IN_COMMON = 2
#: A figure repeats its words in at most this many neighbouring sentences.
FIGURE_SENTENCES = 3
#: A speech that comes again after this many words is being remembered.
LONG_AGO = 10_000


@for_the_same_object
def _authors_lines(story: Story) -> list[str]:
    said = (story.premise, *story.notes, *story.rules)
    return [paragraph.text for line in said for paragraph in Text(line).paragraphs]


def _planned_lines(scene: Scene) -> list[str]:
    return [scene.spec.summary, *work.work(scene)]


def _starts(text: Text, wanted: tuple[str, ...]) -> list[int]:
    """Where some words occur, found by the rarest of them."""
    places = text.derive(word_places)
    rarest = min(range(len(wanted)), key=lambda n: len(places.get(wanted[n], ())))
    starts = (at - rarest for at in places.get(wanted[rarest], ()) if at >= rarest)
    return [at for at in starts if text.words[at : at + len(wanted)] == wanted]


def refrain_words(scene: Scene) -> set[int]:
    """The indexes of the scene's words that belong to a line which the plan quotes."""
    lines = (*_authors_lines(scene.story), *_planned_lines(scene)) if scene.planned else ()
    covered: set[int] = set()
    for refrain in {(*words_in(said.text),) for line in lines for said in Text(line).dialogue}:
        places = _starts(scene.text, refrain) if len(refrain) >= REFRAIN_WORDS else []
        if len(places) <= MOST_TIMES:
            covered.update(at + offset for at in places for offset in range(len(refrain)))
    return covered


def _calls_for_repeats(scene: Scene, run: Sequence[str]) -> bool:
    cue, telling = lexicon.pattern("rules.repeating"), set(content_words(run))
    sentences = (s.text for line in _authors_lines(scene.story) for s in Text(line).sentences)
    return any(map(cue.search, _planned_lines(scene))) or any(
        cue.search(sentence) and len(telling.intersection(words_in(sentence))) >= IN_COMMON
        for sentence in sentences
    )


def is_called_for(scene: Scene, first: int, count: int) -> bool:
    """Whether some words are spoken or read out, where the plan has a thing said again."""
    text = scene.text
    if scene.planned is None or not _calls_for_repeats(scene, text.words[first : first + count]):
        return False
    return _is_set_off(text, text.word_span(first, count))


def is_dictated(text: Text, span: Span, line: str) -> bool:
    """Whether a note or a speech has the very words that a line of the plan gives for it.

    A plan often gives them with no quotation marks: after a colon, or in the speaker's own person.
    """
    words = words_in(span.text)
    given = " ".join(words[-REFRAIN_WORDS:]) in " ".join(words_in(line.partition(":")[2]))
    own_person = not lexicon.words("first_person").isdisjoint(words) or "you" in words
    return (given or own_person) and _is_set_off(text, span)


def _is_set_off(text: Text, span: Span) -> bool:
    """Whether most of it is spoken, in italics or in a block quotation."""
    starts = [at for at in text.word_starts if span.start <= at < span.end]

    def is_read_out(at: int) -> bool:
        paragraph = text.paragraph_at(at)
        before = text.raw[paragraph.start : at]
        return paragraph.text[0] in "*_>" or any(before.count(mark) % 2 for mark in "*_")

    return 2 * sum(text.is_spoken(at) or is_read_out(at) for at in starts) > len(starts)


def is_spaced(text: Text, first: int, count: int, size: int) -> bool:
    """Whether a run's opening comes only a few times, and never straight after itself."""
    places = _starts(text, text.words[first : first + size])
    return len(places) <= MOST_TIMES and all(at + count < first for at in places if at < first)


def is_said_again(scene: Scene, first: int, count: int) -> bool:
    """Whether some words hold one whole speech, as a formula or a line quoted back does."""
    text = scene.text
    run = text.word_span(first, count)
    spoken = [at for at in text.word_starts[first : first + count] if text.is_spoken(at)]
    speeches = (speech for speech in text.dialogue if speech.overlaps(run))
    whole = sum(len(words_in(speech.text)) for speech in speeches) == len(spoken)
    return bool(scene.planned) and whole and 2 * len(spoken) > count and "\n" not in run.text


def is_replayed(scene: Scene, span: Span, source: int) -> bool:
    """Whether a manuscript has a speech again from far back, as a memory or a vision does."""
    if scene.planned or not _is_set_off(scene.text, span):
        return False
    return sum(text.word_count for text in scene.past.texts[source:]) > LONG_AGO


def is_quoted_back(scene: Scene, span: Span, use: int) -> bool:
    """Whether some words stand alone in italics, as a note or a remembered line does."""
    around = scene.text.raw[max(0, span.start - 1) : span.end + 2]
    italic = around[0] in "*_" and around[len(span.text) + 1 :].lstrip(".,!?")[:1] == around[0]
    return bool(scene.planned and italic) and use <= MOST_TIMES


def is_figure(text: Text, first: int, count: int, size: int) -> bool:
    """Whether neighbouring sentences open or close alike, and otherwise differ."""
    places = _starts(text, text.words[first : first + size])
    if len(places) > FIGURE_SENTENCES:
        return False
    sentences = [text.sentence_at(text.word_starts[at]) for at in places]
    stretch = text.span(sentences[0].start, sentences[-1].end)
    at = bisect_left(text.sentences, stretch.start, key=lambda sentence: sentence.start)
    neighbours = [s for s in text.sentences[at : at + len(sentences) + 1] if stretch.contains(s)]
    rests = list(_rests([words_in(s.text) for s in sentences], text.words[first : first + count]))
    return (
        sentences == neighbours and "\n" not in stretch.text and len(sentences) == len(set(rests))
    )


def _rests(sentences: list[list[str]], run: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """What each sentence has beside the run, where the run is at one end of it."""
    for words in (tuple(sentence) for sentence in sentences if len(sentence) > len(run)):
        if words[: len(run)] == tuple(run):
            yield words[len(run) :]
        elif words[-len(run) :] == tuple(run):
            yield words[: -len(run)]
