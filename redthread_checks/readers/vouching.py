"""Who vouches for a statement. What is supposed, remembered or figurative contradicts nothing."""

import re
from bisect import bisect_right
from functools import lru_cache

from redthread_checks import lexicon
from redthread_core import Source, Span, Text

LONGEST_PARAGRAPH, PASSAGE_SENTENCES = 20_000, 12


def has_cue(folded: str, name: str, weak: bool = True) -> bool:
    """Whether one of a list's words is there, and not denied ("had never married")."""
    cues, words = lexicon.words(name), _words(folded)
    cues = cues if weak else cues - lexicon.words("weak_cues")
    return not cues.isdisjoint(words) and any(
        word in cues
        and {"never", "neither", "not", "no", "nor", "without"}.isdisjoint(
            words[max(0, at - 6) : at]
        )
        for at, word in enumerate(words)
    )


@lru_cache(maxsize=64)
def _words(folded: str) -> list[str]:
    return re.findall(r"[a-zé]+", folded)


def folded(text: Text, span: Span) -> str:
    return text.folded[span.start : span.end]


def passage_at(text: Text, offset: int) -> Span:
    """The paragraph or, in one too long to be about one thing, some sentences of it."""
    paragraph = text.paragraph_at(offset)
    if len(paragraph.text) <= LONGEST_PARAGRAPH:
        return paragraph
    at = max(0, bisect_right(text.sentences, offset, key=lambda sentence: sentence.start) - 1)
    first = at - at % PASSAGE_SENTENCES
    some = text.sentences[first : first + PASSAGE_SENTENCES]
    return text.span(max(some[0].start, paragraph.start), min(some[-1].end, paragraph.end))


def passage_before(text: Text, passage: Span) -> Span:
    return passage_at(text, max(0, passage.start - 3))


def quotable(text: Text, span: Span) -> Span:
    """The sentences round a span, short of any italic mark, so that they can be searched for."""
    whole = text.sentences_around(span)
    start = max(whole.start, *(text.raw.rfind(mark, whole.start, span.start) + 1 for mark in "*_"))
    start = span.start - len(text.raw[start : span.start].lstrip(",;:. "))
    mark = re.compile("[*_]").search(text.raw, span.end, whole.end)
    return text.span(start, mark.start() if mark else whole.end)


def explains(text: Text, offset: int, cues: str, weak: bool = True) -> bool:
    """Whether the text around `offset` accounts for a change. Without `weak`, it must be plain."""
    sentence, paragraph = text.sentence_at(offset), passage_at(text, offset)
    near = folded(text, sentence)
    if lexicon.pattern("vouching.going_on").match(text.folded, sentence.end):
        near += " " + folded(text, text.sentence_at(sentence.end + 1))
    return has_cue(near, cues, weak) or (weak and has_cue(folded(text, paragraph), cues, False))


def source_at(text: Text, offset: int) -> Source | None:
    """Who asserts what stands at `offset`; None if it is supposed, figurative or a lie."""
    sentence, paragraph = text.sentence_at(offset), passage_at(text, offset)
    if lexicon.pattern("vouching.unasserted").search(text.folded, sentence.start, offset + 1):
        return None
    if text.is_spoken(offset):
        doubted = has_cue(folded(text, paragraph), "lying") or bool(
            lexicon.pattern("vouching.asking").search(folded(text, sentence))
        )
        return None if doubted else Source.SPEAKER
    if text.narration[sentence.end - 1] == "?":
        return None
    before = passage_before(text, paragraph)
    if has_cue(folded(text, paragraph), "dream") or _has(text, before, "dreaming"):
        return Source.DREAM
    openings = (
        text.sentences[0] if _opens_flashback(text) else sentence,
        text.sentence_at(before.start),
        text.sentence_at(paragraph.start),
    )
    if _has(text, sentence, "recalled") or any(_has(text, one, "flashback") for one in openings):
        return Source.MEMORY
    return Source.NARRATOR


def _opens_flashback(text: Text) -> bool:
    """A scene that opens by looking back stays there. One that only mentions the past does not."""
    found = lexicon.pattern("vouching.flashback").search(
        text.folded_narration, 0, text.sentences[0].end
    )
    return found is not None and len(text.folded[: found.start()].split()) <= 6


def _has(text: Text, span: Span, pattern: str) -> bool:
    view = text.folded_narration if pattern == "flashback" else text.folded
    return bool(lexicon.pattern(f"vouching.{pattern}").search(view, span.start, span.end))
