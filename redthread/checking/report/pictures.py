"""The figures behind the page's pictures, each of which has a column for every chapter."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from redthread.checking.bible import Bible
from redthread.checking.review import Review
from redthread.manuscript.structure.labels import label_of
from redthread_core import count_words

#: Chapters are pooled to fit this many columns; and so many people get a row.
COLUMNS, PEOPLE = 80, 16


class Column(NamedTuple):
    title: str
    #: The number in its heading, or else its first letter.
    label: str
    #: The place of its first chapter, from 1.
    chapter: int
    scenes: tuple[int, ...]
    words: int
    spoken: int


def columns_of(review: Review) -> list[Column]:
    chapters, columns = review.chapters, []
    pool = -(-len(chapters) // COLUMNS)
    for at in range(0, len(chapters), pool):
        own = chapters[at : at + pool]
        scenes = tuple(number for chapter in own for number in chapter.scenes)
        texts = [review.sections[number - 1].text for number in scenes]
        words = sum(text.word_count for text in texts)
        spoken = sum(count_words(speech.text) for text in texts for speech in text.dialogue)
        title = own[0].title + f" to {own[-1].title}" * bool(own[1:])
        number = label_of(own[0].title).number
        columns.append(
            Column(
                title,
                str(title[0] if number is None else number),
                at + 1,
                scenes,
                words,
                min(spoken, words),
            )
        )
    return columns


def presence(bible: Bible, columns: Sequence[Column]) -> list[tuple[str, list[int]]]:
    """How often each of the chief people is named in each column."""
    return [
        (entry.name, [sum(entry.scenes.get(n, 0) for n in column.scenes) for column in columns])
        for entry in (sheet.entry for sheet in bible.of("person")[:PEOPLE])
    ]
