"""A checked book's chapters, as its author heads and counts them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, groupby

from attrs import frozen

from redthread.manuscript.structure.labels import label_of
from redthread.manuscript.structure.sections import Section
from redthread.phrasing import shortened
from redthread_core import InputError, words_in


@frozen
class Chapter:
    title: str
    #: The heading of the part that it opens, if it opens one.
    part: str
    scenes: tuple[int, ...]


def chapters_in(sections: Sequence[Section]) -> tuple[Chapter, ...]:
    """In a book with no headings, each scene is one."""
    if not any(section.chapter for section in sections):
        return tuple(Chapter(f"Scene {n}", s.part, (n,)) for n, s in enumerate(sections, 1))
    counted = accumulate(section.opens_chapter for section in sections)
    chapters = []
    for _, group in groupby(enumerate(counted, 1), key=lambda pair: pair[1]):
        scenes = tuple(number for number, _ in group)
        first = sections[scenes[0] - 1]
        title = first.chapter or first.part or first.document or "The opening"
        chapters.append(Chapter(title, first.part, scenes))
    return tuple(chapters)


def chapter_called(wanted: str, chapters: Sequence[Chapter]) -> Chapter:
    """By the number in its heading, by words of its heading, or as "@N" by its place."""
    label, words = label_of(wanted.strip()), f" {' '.join(words_in(wanted))} "
    headings = [(one, f" {' '.join(words_in(one.title))} ") for one in chapters]
    numbered = [(one, label_of(one.title).number) for one in chapters]
    digits = wanted.strip().removeprefix("@")
    placed = list(chapters[int(digits) - 1 : int(digits)]) if digits.isdecimal() else []
    if wanted.startswith("@") or (placed and all(number is None for _, number in numbered)):
        found = placed
    else:
        found = (
            [one for one, heading in headings if heading == words]
            or [one for one, n in numbered if n is not None and n == label.number]
            or [one for one, heading in headings if words.strip() and words in heading]
        )
    if len(found) == 1:
        return found[0]
    choices = (
        f"@{n} {one.title}" for n, one in enumerate(chapters, 1) if one in (found or chapters)
    )
    fault = "more than one chapter is" if found else "no chapter is"
    raise InputError(
        f"{fault} called {wanted!r}. Give words from its heading, or its place with an @: "
        f"{shortened('; '.join(choices), 600)}"
    )
