"""Keep the author's notes in a scene file when its prose is replaced."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from redthread.manuscript.plain import asides, unwrapped

_TOKEN = re.compile(r"\w+|[^\w\s]")
#: Texts that are at least this alike are patched, so that each note keeps its place.
ALIKE = 0.5


def with_notes(saved: str, prose: str) -> str:
    """A file's content that says `prose`, and has the notes that `saved` has."""
    notes = [saved[start:end] for start, end in asides(saved)]
    if not notes:
        return prose + "\n"
    patched = _patched(saved, prose)
    same_notes = [patched[start:end] for start, end in asides(patched)] == notes
    if same_notes and _paragraphs(unwrapped(patched)) == _paragraphs(prose):
        return patched
    return "\n\n".join((*(note.strip() for note in notes), prose)) + "\n"


def _paragraphs(prose: str) -> list[list[str]]:
    return [line.split() for line in prose.split("\n") if line.strip()]


def _patched(saved: str, prose: str) -> str:
    """`saved`, changed only in the words that differ. Empty if the two have little in common."""
    masked = saved
    for start, end in asides(saved):
        masked = masked[:start] + " " * (end - start) + masked[end:]
    old, new = list(_TOKEN.finditer(masked)), list(_TOKEN.finditer(prose))
    matcher = SequenceMatcher(None, [token[0] for token in old], [token[0] for token in new])
    if matcher.ratio() < ALIKE:
        return ""
    for change, first, last, start, end in reversed(matcher.get_opcodes()):
        if change != "equal":
            gone = _stretch(old, first, last, change)
            saved = (
                saved[: gone.start] + prose[_stretch(new, start, end, change)] + saved[gone.stop :]
            )
    return saved


def _stretch(tokens: list[re.Match[str]], first: int, last: int, change: str) -> slice:
    """Where some tokens lie. Words that come or go take the space before them along."""
    ends = [tokens[index - 1].end() if index else 0 for index in (first, last)]
    return slice(tokens[first].start() if change == "replace" else ends[0], ends[1])
