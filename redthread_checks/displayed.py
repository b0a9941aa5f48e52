"""What a story sets before its reader: messages, letters, forms, signs and screens."""

from redthread_checks import lexicon
from redthread_core import Span, Text

#: A letter's greeting speaks for this many paragraphs after it.
LETTER = 8


def displayed(text: Text) -> frozenset[int]:
    """Where each such paragraph starts."""
    found: set[int] = set()
    senders: set[str] = set()
    introduced, in_letter = False, 0
    for paragraph in text.paragraphs:
        line = paragraph.text
        entry = lexicon.pattern("remarks.entry").match(line)
        if entry and line[entry.end() :][:1] in ('"', "“"):
            entry = None  # speech, as a model's script has it
        sender = entry[0].strip("*_ ") if entry else ""
        set_off = _is_set_off(paragraph)
        if lexicon.pattern("remarks.greeting").fullmatch(line):
            in_letter = LETTER + 1
        shown = (
            in_letter > 0
            or (introduced and (set_off or bool(entry) or _is_unfinished(line)))
            or (entry is not None and (sender in senders or _is_message(line, entry.end())))
            or bool(lexicon.pattern("remarks.always_shown").match(line))
        )
        in_letter = 0 if lexicon.pattern("remarks.farewell").match(line) else in_letter - 1
        if shown:
            found.add(paragraph.start)
            senders.update(filter(None, [sender]))
            introduced = introduced or bool(entry)
        else:
            introduced = not entry and _introduces(text, paragraph)
    return frozenset(found)


def _is_set_off(paragraph: Span) -> bool:
    line = paragraph.text
    return line[0] in "*_>`" or line.isupper() or line.islower()


def _is_unfinished(line: str) -> bool:
    return line[-1].isalnum() and line[0] not in "\"“'‘#" and len(line) < 160


def _is_message(line: str, start: int) -> bool:
    """A model's script has neither italics throughout nor a speaker called Me."""
    if lexicon.pattern("debris.label").match(line.lower()):
        return False
    italic = line[0] in "*_" and line[1] != line[0] and line.endswith(line[0])
    return italic or line.lstrip("*_").lower().startswith("me:") or line[start:][:1].islower()


def _introduces(text: Text, paragraph: Span) -> bool:
    tail = text.folded[max(paragraph.start, paragraph.end - 200) : paragraph.end]
    return tail.endswith(":") or bool(lexicon.pattern("remarks.medium").search(tail))
