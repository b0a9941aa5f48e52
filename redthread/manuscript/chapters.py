"""A plan's chapters, under the headings that a reader sees."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from attrs import frozen

from redthread.manuscript.structure.labels import chapter_title, label_of
from redthread_core import Plan

#: Where the title stands in a scene's `chapter_heading`.
TITLE = "{title}"


@frozen
class HeadedChapter:
    #: The heading of the part that it opens, if it opens one.
    part: str
    #: Empty for text that stands before the first chapter, or straight under a part's heading.
    heading: str
    scenes: tuple[int, ...]


def heading_form(heading: str) -> tuple[str, str]:
    """A scene's `chapter_title` and `chapter_heading`, for a heading that the author wrote."""
    title = chapter_title(heading)
    return title, TITLE.join(heading.rsplit(title, 1)) if title else heading or TITLE


def chapters_of(plan: Plan) -> Iterator[HeadedChapter]:
    """A chapter that the author has not headed is numbered on from the last that has a number."""
    number = 0
    for _, group in groupby(enumerate(plan.scenes, 1), key=lambda pair: pair[1].chapter):
        scenes, specs = zip(*group, strict=True)
        title, form, part = (
            next(filter(None, (getattr(spec, name) for spec in specs)), "").strip()
            for name in ("chapter_title", "chapter_heading", "part")
        )
        form = form or (TITLE if label_of(title).is_named else f"Chapter {number + 1}")
        heading = (
            form.replace(TITLE, title) if TITLE in form else ": ".join(filter(None, (form, title)))
        )
        if heading and not (label := label_of(heading)).is_named:
            number = (
                number + 1
                if label.number is None or chapter_title(heading) == heading
                else label.number
            )
        yield HeadedChapter(part, heading, scenes)
