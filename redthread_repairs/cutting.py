"""Remove or replace sentences without orphaning a quotation mark or a dialogue tag."""

import re

from redthread_core import Edit, Span, Text
from redthread_repairs.asking import data

_CLOSING = {"“": "”", "‘": "’", "«": "»", "»": "«", "„": "“", "「": "」", '"': '"', "'": "'"}


def open_marks(text: Text, span: Span) -> tuple[str, str]:
    """The marks of any speech that is open where `span` begins, and where it ends."""

    def open_at(offset: int) -> str:
        marks = (spoken.text[0] for spoken in text.dialogue if spoken.start < offset < spoken.end)
        return next((mark for mark in marks if mark in _CLOSING), "")

    return open_at(span.start), open_at(span.end)


def closing(mark: str) -> str:
    return _CLOSING.get(mark, "")


def removal(text: Text, span: Span) -> Edit:
    """Delete the sentences that `span` touches."""
    cut = _with_stranded_tag(text, text.sentences_around(span))
    before, after = text.raw[: cut.start], text.raw[cut.end :]
    start, end = len(before.rstrip()), len(text.raw) - len(after.lstrip())
    gaps = (text.raw[start : cut.start], text.raw[cut.end : end])
    joint = max(gaps, key=lambda gap: gap.count("\n")) if start and after.strip() else ""
    opened_before, open_after = open_marks(text, cut)
    if opened_before and open_after and "\n" not in cut.text:
        return Edit(start, end, joint)
    if "\n" in cut.text and joint == " ":
        joint = "\n\n"  # the two sides may belong to different speakers
    return Edit(start, end, closing(opened_before) + joint + open_after)


def _with_stranded_tag(text: Text, cut: Span) -> Span:
    """Widen a cut to a neighbouring "she said" whose speech it takes away."""
    paragraphs = text.paragraphs_around(cut)
    if not any(spoken.overlaps(cut) for spoken in text.dialogue):
        return cut
    tag = re.compile(data()["dialogue_tag"])
    start, end = cut.start, cut.end
    for sentence in text.sentences:
        if not paragraphs.contains(sentence) or text.is_spoken(sentence.start):
            continue
        if not tag.fullmatch(sentence.text):
            continue
        if sentence.start == cut.end + 1 and text.is_spoken(cut.end - 1):
            end = sentence.end
        elif sentence.end + 1 == cut.start and sentence.start == paragraphs.start:
            start = sentence.start if cut.end == paragraphs.end else start
    return text.span(start, end)


def finished_part(raw: str) -> str:
    """`raw` up to the end of its last whole sentence, with any open speech closed."""
    text = Text(raw.strip())
    for sentence in reversed(text.sentences):
        if re.search(r"""[.!?…。！？]["'”’»)*_」]*$""", sentence.text):
            kept = Text(text.raw[: sentence.end])
            spoken = kept.dialogue[-1] if kept.is_spoken(sentence.end - 1) else None
            still_open = spoken and spoken.text[-1] not in _CLOSING.values()
            return kept.raw + (closing(spoken.text[0]) if spoken and still_open else "")
    return ""


def sentence_removal(text: Text, span: Span) -> Edit | None:
    """`removal`, unless a dialogue tag in another sentence would have to go too."""
    cut = text.sentences_around(span)
    return removal(text, span) if _with_stranded_tag(text, cut) == cut else None
