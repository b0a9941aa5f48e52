"""A run's prose arranged for export."""

from __future__ import annotations

from itertools import count, groupby

from attrs import frozen

from redthread.manuscript.structure import is_unnumbered
from redthread_core.book import Book

SCENE_BREAK = "* * *"


@frozen
class Chapter:
    heading: str
    #: Each scene's paragraphs.
    scenes: tuple[tuple[str, ...], ...]


@frozen
class Edition:
    title: str
    author: str
    language: str
    words: int
    chapters: tuple[Chapter, ...]


def edition_of(book: Book) -> Edition:
    def paragraphs(number: int) -> tuple[str, ...]:
        commit = book.commit_at(number)
        if commit is None:
            return (f"[Scene {number} is not written yet.]",)
        return tuple(_one_line(paragraph.text) for paragraph in book.text(commit).paragraphs)

    chapters: list[Chapter] = []
    numbers = count(1)
    for _, group in groupby(enumerate(book.plan.scenes, 1), key=lambda pair: pair[1].chapter):
        scenes = list(group)
        title = next((spec.chapter_title for _, spec in scenes if spec.chapter_title), "")
        heading = _one_line(title)
        if not is_unnumbered(heading):
            heading = ": ".join(filter(None, (f"Chapter {next(numbers)}", heading)))
        chapters.append(Chapter(heading, tuple(paragraphs(number) for number, _ in scenes)))
    story, words = book.plan.story, sum(commit.words for _, commit in book.committed())
    title = _one_line(story.title) or "Untitled"
    return Edition(title, _one_line(story.author), story.voice.language, words, tuple(chapters))


def _one_line(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return "".join(" " if c < " " or c in "\ufffe\uffff" else c for c in text).strip()
