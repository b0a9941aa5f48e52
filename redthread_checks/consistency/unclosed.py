"""Speech that opens and never closes, or closes and never opened."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from redthread_checks import lexicon
from redthread_checks.consistency.grammar import listed
from redthread_core import Finding, Kind, Scene, Scope, Severity, Span, Text, check, words_in

#: A speech runs on into another paragraph only if the two together have this many words.
LONG_SPEECH = 60

UNCLOSED_SPEECH = Kind(
    "consistency_unclosed_speech",
    Severity.MINOR,
    Scope.SENTENCE,
    what="A quotation mark has no partner. A speech that runs on into the next paragraph is "
    "rightly left open, unless somebody else seems to speak there.",
    why="The reader cannot tell where the speaker stops.",
    false_alarm="A short speech that runs on over two paragraphs.",
    tags=("consistency",),
    name="Quotation mark missing",
)
_DOUBLE = re.compile('["“”]')
_SINGLE = re.compile(r"‘|(?<!\w)'|['’](?!\w)")
_TAIL = re.compile(r"[^\s*_]+(?: [^\s*_]+){0,5}(?=[*_]*$)")
_HEAD = re.compile(r"[^\s*_]+(?: [^\s*_]+){0,5}")


class Unpaired(NamedTuple):
    #: The speech, so far as can be told.
    span: Span
    #: Whether it lacks its closing mark, or else its opening one.
    is_open: bool
    #: Whether it reaches the edge of its paragraph, so that its partner may be in another.
    at_edge: bool


@cache
def _tag() -> re.Pattern[str]:
    verb = lexicon.any_of(listed("speech_verbs"))
    who = (
        r"(?:I|s?he|they|(?:the|his|her|my) (?:\w+ )?\w+|(?:(?:Mrs?|Dr)\. |[A-Z]\w* ){0,2}[A-Z]\w+)"
    )
    return re.compile(rf"(?:({who}) {verb}|{verb} ({who}))\b")


def _opens(line: str, at: int) -> bool | None:
    """None if a straight mark could be either."""
    before, after = line[:at].rstrip("*_")[-1:], line[at + 1 : at + 4].lstrip("*_")[:1]
    if line[at] != '"' and not (line[at] == "“" and before.strip() and not after.strip()):
        return line[at] == "“"
    leads, ends = not before.strip(" ([:"), not after.strip(" ).,;:!?]")
    return leads if leads != ends else None


def _unpaired_doubles(text: Text, paragraph: Span) -> Iterator[Unpaired]:
    line, opened, resumed = paragraph.text, None, 0
    marks = [mark.start() for mark in _DOUBLE.finditer(line)]
    if len(marks) % 2 == 0 and "“" not in line and "”" not in line:
        marks = marks if _is_out_of_step(line, marks) else []
    for index, at in enumerate(marks):
        opens = _opens(line, at)
        if opened is None and not opens and re.match(r"\d| ”", line[at - 1 : at + 1]):
            continue  # inches, or a ditto
        if opened is None and opens is False:
            yield Unpaired(_part(text, paragraph, resumed, at + 1), False, not index)
        elif opened is not None and opens and _is_nested(line, marks[index:]):
            return
        elif opened is not None and opens:
            yield Unpaired(_part(text, paragraph, opened, at), True, False)
        opened, resumed = at if opens or (opens is None and opened is None) else None, at + 1
    if opened is not None:
        yield Unpaired(_part(text, paragraph, opened, len(line)), True, True)


def _is_out_of_step(line: str, marks: Sequence[int]) -> bool:
    """One mark with its space on the wrong side is a slip of another sort."""
    return sum(_opens(line, at) == bool(index % 2) for index, at in enumerate(marks)) > 1


def _is_nested(line: str, marks: Sequence[int]) -> bool:
    closing = sum(_opens(line, at) is False for at in marks)
    return closing > len(marks) - closing


def _part(text: Text, paragraph: Span, start: int, end: int) -> Span:
    return text.span(paragraph.start + start, paragraph.start + len(paragraph.text[:end].rstrip()))


def _unpaired_singles(text: Text, paragraph: Span, speeches: Sequence[Span]) -> Iterator[Unpaired]:
    """An apostrophe looks like a closing mark, so only a speech that is left open can be told."""
    for span in speeches:
        if span.text[0] not in "'‘" or not span.text[1:2].isupper():
            continue
        again = re.search(r"[.,] ['‘][A-Za-z]", span.text)
        lead = span.text[: again.start() + 1] if again else ""
        if again and _tag_inside(lead) and not re.search(r"['’](?!\w)", lead[1:]):
            yield Unpaired(text.span(span.start, span.start + len(lead)), True, False)
        elif span.end == paragraph.end and not re.search(r"""['’]\W*$|[.,?!]['’]""", span.text):
            yield Unpaired(span, True, True)


def _tag_inside(speech: str) -> re.Match[str] | None:
    """As in: "Suit yourself, said Bev."""
    for stop in re.finditer(r"[,?!] ", speech):
        tag = _tag().match(speech, stop.end())
        if tag and re.match(r"(?: \w+ly)?(?:\.|,(?! [\"“'‘A-Z])|$)", speech[tag.end() :]):
            return tag
    return None


def _speaker(text: Text, paragraph: Span) -> str:
    tag = _tag().search(text.narration, paragraph.start, paragraph.end)
    return (tag[1] or tag[2]).lower() if tag else ""


def _runs_on(text: Text, index: int, speech: Span) -> bool:
    """Whether the same speaker goes on in the next paragraph."""
    if speech.text.rstrip("*_").endswith((":", ":—", ":--")):
        return True
    if index + 1 == len(text.paragraphs):
        return False
    here, following = text.paragraphs[index : index + 2]
    if following.text.lstrip("*_")[:1] not in ('"', "“", "'", "‘"):
        return _closes_later(text, index)
    if any(re.match(r"""["“]\s?['‘]""", one.text) for one in (here, following)):
        return True  # a story with speech of its own
    words = len(speech.text.split()) + len(following.text.split())
    narrated = set(words_in(text.narration[following.start : following.end]))
    if not narrated.isdisjoint(listed("going_on")) or narrated >= {"went", "on"}:
        return True
    if speaker := _speaker(text, following):
        return speaker == _speaker(text, here)
    if _tag_inside(speech.text) and len(speech.text.split()) < LONG_SPEECH / 2:
        return False
    asks = speech.text.endswith("?") or following.text.rstrip("\"”'’").endswith("?")
    return words >= LONG_SPEECH * (1 + asks) or speech.text.endswith((",", ";"))


def _closes_later(text: Text, index: int) -> bool:
    """A verse or a letter may have one pair of marks round all its lines."""
    single = text.paragraphs[index].text.count('"') + text.paragraphs[index].text.count("“") == 0
    for paragraph in text.paragraphs[index + 1 :]:
        if mark := (_SINGLE if single else _DOUBLE).search(paragraph.text):
            before = paragraph.text[: mark.start()]
            # After a letter, a single mark is more likely a possessive.
            closes = not before.endswith(" ") and not (single and before[-1:].isalnum())
            return bool(before.strip("*_")) and closes
    return False


def _quoted(text: Text, found: Unpaired) -> Span:
    """The words at which the mark is missing."""
    span = found.span
    if tag := found.is_open and len(span.text) < 400 and _tag_inside(span.text):
        lead = _TAIL.search(span.text, 0, tag.end())
        end = tag.end()
        start = min(lead.start() if lead else 0, span.text.rfind(" ", 0, tag.start() - 1) + 1)
        return text.span(span.start + start, span.start + end)
    if found.is_open and not found.at_edge and not re.search("[*_]", span.text[-300:]):
        return text.span(max(span.start, text.sentence_at(span.end - 300).start), span.end)
    window = max(0, len(span.text) - 200) if found.is_open else 0
    words = (_TAIL if found.is_open else _HEAD).search(span.text, window)
    return text.span(span.start + words.start(), span.start + words.end()) if words else span


@check(UNCLOSED_SPEECH, languages=lexicon.ENGLISH, cases=lexicon.cases("consistency.unclosed"))
def unclosed_speech(scene: Scene) -> Iterator[Finding]:
    text, left_open = scene.text, False
    singles: dict[int, list[Span]] = {}
    for span in (span for span in text.dialogue if span.text[0] in "'‘"):
        singles.setdefault(text.paragraph_at(span.start).start, []).append(span)
    for index, paragraph in enumerate(text.paragraphs):
        found = [*_unpaired_singles(text, paragraph, singles.get(paragraph.start, ()))]
        if not found and _DOUBLE.search(paragraph.text):
            found = [*_unpaired_doubles(text, paragraph)]
        elif not found:
            continue
        was_open, left_open = left_open, False
        for one in found:
            if one.is_open and one.at_edge and _runs_on(text, index, one.span):
                left_open = True
            elif one.span.text.strip() and (one.is_open or not (one.at_edge and was_open)):
                message = f"This speech has no {'closing' if one.is_open else 'opening'} mark."
                yield Finding("consistency_unclosed_speech", _quoted(text, one), message)
                break
