"""Find the sentences and the speech in one paragraph."""

import re
from collections.abc import Iterator

_SENTENCE_END = re.compile(
    r"""[.!?…。！？](?:(?<=[.!?…])[.!?…]*["'”’»)\]*_]*\s+|(?<=[。！？])[。！？]*[」』”]*\s*)"""
)
_ABBREVIATION = re.compile(
    r"\b(?:Mrs?|Ms|Dr|St|Mt|Prof|Rev|Capt|Col|Gen|Lt|Sgt|Mme|Mlle|Messrs|vs|[A-HJ-Z])$"
)
_SPEECH_TAG = re.compile(
    r"(?:I|(?:M[rs]s?\. )?[A-Z]\w+(?: [A-Z]\w+)?) "
    r"(?:said|says|asked|asks|cried|called|replied|shouted|whispered|demanded|exclaimed)"
    r"(?: \w+ly)?[.,]"
)
#: Any quotation mark but an apostrophe. A pattern that opens with a set is searched for faster.
_MARK = re.compile(r"""["“”„«»「」'‘’](?:(?<!['‘’])|(?<=['‘])(?<!\w.)|(?<=['’])(?!\w))""")
_ELISION = re.compile(
    r"(?:\d\ds?|em|tis|twas|twere|twould|cause|til|till|bout|round|n|ere|im|er|e|ad|ave|un)\b(?!-)"
)
_CLOSERS = {'"': '"”', "“": '”"', "„": "“”", "«": "»", "»": "«", "「": "」", "'": "'’", "‘": "’'"}
_BEFORE_OPENING = " \t\u00a0([*_—–-:"
_BEFORE_CLOSING = '.,!?;:—–-…"”_*'


def sentences(paragraph: str) -> Iterator[tuple[int, int]]:
    start = 0
    for stop in _SENTENCE_END.finditer(paragraph):
        after = stop.end()
        if after == len(paragraph) or paragraph[after].islower():
            continue
        mark = stop.group().rstrip()
        if mark == "." and _ABBREVIATION.search(paragraph, max(0, after - 10), stop.start()):
            continue
        if mark[0] in "!?" and mark[-1] in "\"'”’" and _SPEECH_TAG.match(paragraph, after):
            continue
        yield start, stop.start() + len(mark)
        start = after
    yield start, len(paragraph)


def speech(paragraph: str) -> Iterator[tuple[int, int]]:
    """Quoted stretches, marks included. One left open runs to the end of the paragraph."""
    if paragraph[0] in "—―":
        yield 0, len(paragraph)
        return
    marks = [found.start() for found in _MARK.finditer(paragraph)]
    resume = 0
    for index, at in enumerate(marks):
        if at < resume or not _opens(paragraph, at):
            continue
        single = paragraph[at] in "'‘"
        end = (_single_close if single else _double_close)(paragraph, at, marks[index + 1 :])
        if end is None and single and not paragraph[at + 1].isupper():
            continue  # an apostrophe in dialect
        resume = len(paragraph) if end is None else end + 1
        yield at, resume


def _opens(paragraph: str, at: int) -> bool:
    mark = paragraph[at]
    if mark not in _CLOSERS or at + 1 == len(paragraph):
        return False
    if mark not in "\"'‘":
        return True
    if paragraph[at + 1].isspace() or (at and paragraph[at - 1] not in _BEFORE_OPENING):
        return False
    return mark == '"' or not _ELISION.match(paragraph, at + 1)


def _double_close(paragraph: str, at: int, later: list[int]) -> int | None:
    return next((i for i in later if paragraph[i] in _CLOSERS[paragraph[at]]), None)


def _single_close(paragraph: str, at: int, later: list[int]) -> int | None:
    """Prefer a mark after punctuation: one after a letter may be a possessive or a dropped g."""
    after_letter = None
    for i in later:
        if paragraph[i] not in "'’‘":
            continue
        if paragraph[i - 1].isspace():
            if after_letter is not None and _opens(paragraph, i):
                break
        elif paragraph[i - 1] not in _BEFORE_CLOSING:
            after_letter = i
        elif not paragraph[i + 1 : i + 2].isalpha():
            return i
    return after_letter
