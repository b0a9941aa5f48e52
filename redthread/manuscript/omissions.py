"""The account of what a manuscript holds beside its prose."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum

from attrs import frozen

from redthread.phrasing import counted, shortened
from redthread_core import count_words

PLACES_SHOWN = 8


class Aside(StrEnum):
    FRONT_MATTER = "front matter"
    BACK_MATTER = "back matter"
    CONTENTS = "contents"
    METADATA = "metadata"
    COMMENTS = "comments"
    NOTES = "notes"
    HIDDEN = "hidden text"
    DELETED = "tracked deletions"
    MARGINS = "headers and footers"
    CAPTIONS = "captions"
    MARKUP = "links and markup"
    SCENE_TITLES = "scene titles"
    EMPTY_HEADINGS = "headings with no text"
    OUTSIDE = "documents outside the draft"
    PICTURES = "pictures"
    UNKNOWN = "files of an unknown type"


@frozen
class Omission:
    """All that was left out for one reason."""

    what: Aside
    words: int
    #: The files or documents that it is in.
    places: tuple[str, ...]
    texts: tuple[str, ...]

    def __str__(self) -> str:
        more = len(self.places) - PLACES_SHOWN
        where = ", ".join(self.places[:PLACES_SHOWN]) + f" and {more:,} more" * (more > 0)
        if self.places[2:] and self.texts and self.what not in (Aside.OUTSIDE, Aside.UNKNOWN):
            where = counted(len(self.places), "document")
        if not self.texts:
            return f"Left out {self.what}: {counted(len(self.places), 'file')}, {where}"
        opening = shortened(" / ".join(text[:100] for text in self.texts[:10]), 60)
        return f"Left out {self.what}: {counted(self.words, 'word')} in {where} (“{opening}”)"


class Omissions:
    def __init__(self) -> None:
        self._found: dict[Aside, list[tuple[str, str]]] = {}

    def add(self, what: Aside, place: object, text: str = "") -> None:
        """With no `text`, the whole of a file that cannot be read as words."""
        self._found.setdefault(what, []).append((str(place), text))

    def __iter__(self) -> Iterator[Omission]:
        for what in (what for what in Aside if what in self._found):
            places, texts = zip(*self._found[what], strict=True)
            words = sum(map(count_words, texts))
            yield Omission(what, words, tuple(dict.fromkeys(places)), tuple(filter(None, texts)))
