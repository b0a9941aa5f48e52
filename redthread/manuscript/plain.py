"""Plain text, and a run's scene files: the paragraphs as they were typed, however wrapped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate

from redthread.manuscript.blocks import Block
from redthread.manuscript.comments import HTML, comments_in, without_comments
from redthread.manuscript.omissions import Aside
from redthread.manuscript.structure.labels import could_be_title, is_ornament
from redthread.manuscript.wrapping import wrapping_of

_HASHES = re.compile(r" {0,3}(#{1,6})(?!#)(\s*)(.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
FRONT_MATTER = re.compile(r"---\n(?:\w[\w -]*:.*\n)(?:.*\n){0,60}?(?:---|\.\.\.)\n")


def blocks(source: str) -> Iterator[Block]:
    source, comments = without_comments(source, HTML)
    yield from comments
    if front := FRONT_MATTER.match(source):
        yield Block(front[0].strip("-.\n"), 1, aside=Aside.METADATA)
        source = "\n" * front[0].count("\n") + source[front.end() :]
    lines = [line.rstrip() for line in source.split("\n")]
    wrapping = wrapping_of(lines)
    pending: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        stripped = line.strip()
        if len(pending) == 1 and _UNDERLINE.fullmatch(line) and could_be_title(pending[0]):
            yield Block(pending.pop().strip(), number - 1, 1 if "=" in line else 2)
            continue
        level, title = hash_heading(line)
        apart = not stripped or level or is_ornament(stripped)
        if pending and (apart or not wrapping.continues(pending[-1], line)):
            parts = [part.strip() for part in pending]
            wraps = tuple(accumulate(len(part) + 1 for part in parts[:-1]))
            yield Block(" ".join(parts), number - len(parts), wraps=wraps)
            pending = []
        if apart and stripped:
            yield Block(title or stripped, number, level)
        elif stripped:
            pending.append(line)


def hash_heading(line: str) -> tuple[int, str]:
    """Its level and text, if it is a heading. People forget the space, but #MeToo is a tag."""
    found = _HASHES.fullmatch(line) if "#" in line[:4] else None
    if not found or not (title := found[3].rstrip("# \t")):
        return 0, ""
    tag = not title[0].isupper() or re.match(r"\w*[a-z][A-Z]", title) or not could_be_title(title)
    return (0, "") if found[1] == "#" and not found[2] and tag else (len(found[1]), title)


def unwrapped(source: str) -> str:
    """A scene's file as prose, with a blank line between paragraphs."""
    return "\n\n".join(f"{'#' * b.level} {b.text}".lstrip() for b in blocks(source) if not b.aside)


def asides(source: str) -> list[tuple[int, int]]:
    """Where the front matter and the comments lie. They are the author's, and are not prose."""
    front = FRONT_MATTER.match(source)
    comments = comments_in(source, HTML, front.end() if front else 0)
    return [*([front.span()] if front else []), *((start, end) for start, end, _ in comments)]
