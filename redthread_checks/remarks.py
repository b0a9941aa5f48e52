"""A chatbot's notes and offers, in wordings that nobody has listed."""

import re
from functools import cache
from itertools import pairwise, repeat
from math import sqrt
from typing import Literal

from redthread_checks import lexicon
from redthread_core import Span, Text

#: Above the first of these log-odds a paragraph is queried, and above the second it blocks.
DOUBT, PROOF = -0.5, 0.5
#: No remark has more characters than this.
LONGEST = 500
BIAS = "(always)"
_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|[?!:]")


def _has(name: str, line: str) -> bool:
    return bool(lexicon.pattern(f"remarks.{name}").search(line))


def is_note(text: Text, span: Span) -> bool:
    """Whether words in brackets or italics stand in for a part of the text."""
    line = text.folded[span.start + 1 : span.end - 1]
    alone = text.paragraph_at(span.start).text.strip("*_.… ") == span.text.strip("*_.… ")
    if span.text[0] in "[<" and _has("blank", line) and span.text[1].isupper():
        return True
    if span.text[0] == "[":
        signs = sum(_has(name, line) for name in ("missing", "excuse", "piece", "craft"))
        return signs + (alone and _has("missing", line) and len(line) < 160) > 1 or _has(
            "instruction", line
        )
    if text.is_spoken(span.start) or not (alone or span.text[0] in "(<"):
        return False
    if _has("excuse", line) and (_has("missing", line) or (alone and len(line.split()) < 6)):
        return True
    told = _has("narrating", line)
    return not told and _has("missing", line) and _has("piece" if alone else "craft", line)


def is_an_editors(span: Span) -> bool:
    """Whether a note tells of damage to a found document, and not of a want of room."""
    return _has("found_document", span.text.lower()) and not _has("excuse", span.text.lower())


def as_remark(text: Text, span: Span, line: str) -> Literal["sure", "doubtful", ""]:
    """Whether some words speak to whoever asked for the text. `line` is their folded narration."""
    if not could_be_remark(line):
        return ""
    weights, signs = _weights(), signs_in(span.text, line)
    odds = weights[BIAS] + sum(map(weights.get, signs, repeat(0.0))) / sqrt(len(signs))
    odds += span is text.paragraphs[-1]
    if odds > DOUBT and not text.dialogue and "said" in text.vocabulary:
        odds -= 2  # where speech has no quotation marks, a character may ask whether to go on
    if odds <= DOUBT or _has("tagged", line):
        return ""
    # A narrator may well speak of chapters, but a chatbot speaks of itself or to somebody.
    if odds > PROOF and _has("addressing", span.text.lower()):
        return "sure"
    return "doubtful" if _has("piece", line) or _has("craft", line) else ""


def could_be_remark(line: str) -> bool:
    return len(line) < LONGEST and line[:1] != "░" and 3 * line.count("░") < len(line)


def signs_in(paragraph: str, line: str) -> set[str]:
    """Its words and marks, each pair of them, and how it is set."""
    tokens = ["^" + paragraph[0] * (paragraph[0] in "[(*"), *_TOKEN.findall(line)]
    return {*tokens, *map("+".join, pairwise(tokens))}


@cache
def _weights() -> dict[str, float]:
    entries = " ".join(lexicon.lines("remark_weights")).split()
    return dict(zip(entries[::2], map(float, entries[1::2]), strict=True))
