"""A chatbot's notes and offers, known by what they are made of and not by their wording."""

from functools import cache
from itertools import compress

from redthread_checks import lexicon
from redthread_core import Span, Text, words_in

#: A paragraph is a remark if its signs weigh this much.
PROOF = 5
#: No remark has more characters than this.
LONGEST = 700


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


def is_remark(text: Text, paragraph: Span, line: str) -> bool:
    """Whether a paragraph speaks to whoever asked for the text. `line` is its folded narration."""
    if line.startswith("░") or paragraph.start not in text.derive(_suspects):
        return False
    if line.count("░") > len(line) / 3 or _has("tagged", line):
        return False
    weights = lexicon.table("remarks")["weights"]
    signs = {name for name in weights if _has(name, line)}
    shop_talk = len(_terms().intersection(words_in(line)))
    score = sum(weights[name] for name in signs) + min(shop_talk, 3)
    score += paragraph.text[0] in "*_(" or paragraph is text.paragraphs[-1]
    score += not _has("past", line)
    # Where speech has no quotation marks, a character may ask whether to go on.
    bare_speech = not text.dialogue and "said" in text.vocabulary
    telling = {"craft", "only_a_chatbot", "excuse", *["going_on"] * (not bare_speech)}
    about_writing = shop_talk or signs & telling
    addressed = signs & {"offer", "going_on", "edited", "to_the_author", "only_a_chatbot", "excuse"}
    return bool(about_writing and addressed) and score >= PROOF


def _suspects(text: Text) -> frozenset[int]:
    """The short paragraphs that have a telling word, which spares the rest every search."""
    cues = _terms() | lexicon.cues("remarks.remark")
    found = compress(text.word_starts, map(cues.__contains__, text.words))
    paragraphs = (text.paragraph_at(at) for at in found if not text.is_spoken(at))
    return frozenset(p.start for p in paragraphs if len(p.text) < LONGEST)


@cache
def _terms() -> frozenset[str]:
    return frozenset(lexicon.table("remarks")["shop_talk"].split())
