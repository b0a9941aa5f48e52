"""A run's prose arranged for export."""

from __future__ import annotations

import re

from attrs import frozen

from redthread.manuscript.chapters import chapters_of
from redthread_core.book import Book

SCENE_BREAK = "* * *"
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@frozen
class Chapter:
    part: str
    heading: str
    #: Each scene's title, which few have, and its paragraphs.
    scenes: tuple[tuple[str, tuple[str, ...]], ...]


@frozen
class Edition:
    title: str
    author: str
    language: str
    words: int
    chapters: tuple[Chapter, ...]

    @property
    def chapter_level(self) -> int:
        """The level of a chapter's heading, where a part's is 1."""
        return 1 + any(chapter.part for chapter in self.chapters)


def edition_of(book: Book) -> Edition:
    def paragraphs(number: int) -> tuple[str, ...]:
        commit = book.commit_at(number)
        if commit is None:
            return (f"[Scene {number} is not written yet.]",)
        return tuple(one_line(paragraph.text) for paragraph in book.text(commit).paragraphs)

    def scene(number: int) -> tuple[str, tuple[str, ...]]:
        return one_line(book.plan.scenes[number - 1].title), paragraphs(number)

    chapters = [
        Chapter(one_line(one.part), one_line(one.heading), tuple(map(scene, one.scenes)))
        for one in chapters_of(book.plan)
    ]
    story, words = book.plan.story, sum(commit.words for _, commit in book.committed())
    title = one_line(story.title) or "Untitled"
    return Edition(title, one_line(story.author), story.voice.language, words, tuple(chapters))


def one_line(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return _NOT_IN_XML.sub(" ", text).strip()
