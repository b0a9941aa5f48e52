"""Text and Markdown: find the paragraphs, however they were wrapped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from redthread.manuscript.blocks import Block

_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+|(?=[A-Z]))(.*?)[ \t#]*")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*")
_FRONT_MATTER = re.compile(r"---\n(?:\w[\w -]*:.*\n)(?:.*\n){0,60}?(?:---|\.\.\.)\n")
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_ENDS_SENTENCE = re.compile(r"""[.!?…:—。！？]["'”’»)*_\s]*$""")
SCENE_BREAK = re.compile(r"(?:\\?[*#~•·⁂§◆◇❦❧✦✧★☆=_—–+<>-]\s*){3,80}|[#*⁂§◆◇❦❧✦✧★☆~•]|[oO0]{3}")
#: No hard wrap is wider than this.
WIDEST_WRAP = 135


def blocks(source: str) -> Iterator[Block]:
    if "<!--" in source and "-->" in source:
        source = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source)
    if front := _FRONT_MATTER.match(source):
        source = "\n" * front[0].count("\n") + source[front.end() :]
    lines = [line.rstrip() for line in source.split("\n")]
    width = _wrap_width(lines)
    spaced = width > 0 and lines.count("") > _indented(lines) and _mostly_spaced(lines, width)
    indented = _indented(lines) > 0 and not spaced
    pending: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        stripped = line.strip()
        underlined = (
            len(pending) == 1 and _UNDERLINE.fullmatch(line) and _could_be_title(pending[0])
        )
        if underlined:
            yield Block(pending.pop().strip(), number - 1, 1 if "=" in line else 2)
            continue
        heading = _HEADING.fullmatch(line) if "#" in line[:4] else None
        apart = not stripped or heading or (len(stripped) < 200 and SCENE_BREAK.fullmatch(stripped))
        if pending and (apart or not _continues(pending[-1], line, width, spaced, indented)):
            parts = [part.strip() for part in pending]
            wraps = tuple(accumulate(len(part) + 1 for part in parts[:-1]))
            yield Block(" ".join(parts), number - len(parts), wraps=wraps)
            pending = []
        if heading and heading[2].strip("# "):
            yield Block(heading[2], number, len(heading[1]))
        elif apart and stripped:
            yield Block(stripped, number)
        elif stripped:
            pending.append(line)


def unwrapped(source: str) -> str:
    """A scene's file as prose, with a blank line between paragraphs."""
    return "\n\n".join(f"{'#' * b.level} {b.text}".lstrip() for b in blocks(source))


def asides(source: str) -> list[tuple[int, int]]:
    """Where the front matter and the comments lie. They are the author's, and are not prose."""
    front = _FRONT_MATTER.match(source)
    comments = _COMMENT.finditer(source, front.end() if front else 0)
    return [found.span() for found in (front, *comments) if found]


def _could_be_title(line: str) -> bool:
    return len(line) < 70 and not _ENDS_SENTENCE.search(line)


def _indented(lines: list[str]) -> int:
    return sum(line[:1].isspace() for line in lines)


def _wrap_width(lines: list[str]) -> int:
    """The width that the text is wrapped to, or 0 if each paragraph has one line."""
    filled = sorted(len(line) for line in lines if line)
    joins = [(line, following) for line, following in pairwise(lines) if line and following]
    if not joins or (width := filled[len(filled) * 97 // 100]) > WIDEST_WRAP:
        return 0
    long = [line for line, _ in joins if len(line) >= max(25, width * 0.7)]
    broken = sum(not _ENDS_SENTENCE.search(line) for line in long)
    return width if broken > len(long) / 2 else 0


def _mostly_spaced(lines: list[str], width: int) -> bool:
    """Whether blank lines, and not just short ones, end the paragraphs."""
    short = [following for line, following in pairwise(lines) if 0 < len(line) < width * 0.6]
    return short.count("") >= len(short) / 2


def _continues(previous: str, line: str, width: int, spaced: bool, indented: bool) -> bool:
    if not width:
        return line[:1].islower() and len(previous) > 40 and not _ENDS_SENTENCE.search(previous)
    if spaced:
        return len(previous) > width * 0.45 or line.lstrip()[:1].islower()
    if indented and line[:1].isspace():
        return False
    return len(previous) + 1 + len(line.split()[0]) > width - (8 if indented else 1)
