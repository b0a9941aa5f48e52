"""Find in a scene the words that a model quotes from it."""

import re

from redthread_core import Claim, Span, Text, words_in

#: A quotation that goes astray still counts if it opens with this many of the scene's words.
OPENING_WORDS = 8


def located(text: Text, quote: str) -> Span | None:
    """The whole sentences that hold a quotation, or its longest part between omissions."""
    longest = max(re.split(r"\.\.\.|…", quote), key=len)
    found = text.locate(longest) or text.locate(" ".join(words_in(longest)[:OPENING_WORDS]))
    return text.sentences_around(found) if found else None


def gap(text: Text, lacking: str, after: Span | None, last: bool) -> Claim:
    """Where something belongs: after a passage's paragraph, or else before the scene's exit."""
    paragraphs = text.paragraphs
    before = paragraphs[-1 if last or not paragraphs[2:] else -2]
    end = (text.paragraph_at(after.end - 1) if after else before).end
    following = next((s for s in text.sentences if s.start >= end), None)
    sides = text.span(text.sentence_at(end - 1).start, following.end if following else end)
    return Claim("missing", lacking, sides.text, sides.start)
