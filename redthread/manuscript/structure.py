"""Find the chapters and scenes among a file's paragraphs."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from attrs import evolve, frozen

from redthread.manuscript.blocks import Block
from redthread.manuscript.plain import SCENE_BREAK
from redthread.resources import data
from redthread_core import Text, count_words, words_in

LONGEST_HEADING = 90
#: What comes before the first chapter is a title page if it is shorter than this.
TITLE_PAGE_WORDS = 300


@frozen
class Section:
    """One scene of a manuscript, and where its paragraphs came from."""

    text: Text
    blocks: tuple[Block, ...]
    file: Path
    #: The heading of its chapter, and whether it is that chapter's first scene.
    chapter: str = ""
    opens_chapter: bool = False
    #: Whether `Block.line` counts lines, or else paragraphs.
    in_lines: bool = True

    def line_at(self, offset: int) -> int:
        if not self.blocks:
            return 1
        starts = [0, *accumulate(len(block.text) + 2 for block in self.blocks[:-1])]
        index = bisect_right(starts, offset) - 1
        return self.blocks[index].line + bisect_right(
            self.blocks[index].wraps, offset - starts[index]
        )


@cache
def _pattern(name: str) -> re.Pattern[str]:
    rules = data("headings")
    return re.compile(rules[name].replace("<number>", rules["number"]), re.IGNORECASE)


def _bare(block: Block) -> str:
    return " ".join(block.text.strip("*_ ").split())


def _is_break(block: Block) -> bool:
    return len(block.text) < 200 and SCENE_BREAK.fullmatch(block.text) is not None


def _is_heading(block: Block) -> bool:
    if len(block.text) > LONGEST_HEADING * 2 or _pattern("debris").search(block.text):
        return False
    if block.level:
        return True
    line = _bare(block)
    if len(line) > LONGEST_HEADING or line[:1].islower():
        return False
    # "Three." is somebody's answer; "III." and "3." are numbers.
    spelt_sentence = line[-1:] == "." and not line.isupper() and _pattern("spelt").fullmatch(line)
    return not spelt_sentence and _pattern("heading").fullmatch(line) is not None


def _is_subtitle(block: Block) -> bool:
    """A chapter's title on the line after its number."""
    line = _bare(block)
    if len(line) > 60 or not line[:1].isalnum() or _pattern("debris").search(line):
        return False
    capitalised = all(word[0].isupper() for word in line.split() if len(word) > 4)
    return capitalised and (line[-1].isalnum() or (line.isupper() and line[-1] in ".?!"))


def is_chapter_heading(line: str) -> bool:
    return _pattern("heading").fullmatch(line) is not None


def chapter_title(heading: str) -> str:
    """A heading without its number: "Chapter 3: The Ford" gives "The Ford"."""
    number = _pattern("label").match(heading)
    return heading[number.end() :].strip() if number else heading


def is_unnumbered(title: str) -> bool:
    return _pattern("unnumbered").match(title) is not None


def sections(blocks: Sequence[Block], file: Path, in_lines: bool) -> tuple[str, list[Section]]:
    """The title, if the file has one, and its scenes."""
    blocks = [
        evolve(block, level=block.level or 1)
        if _is_heading(block)
        else evolve(block, level=0, text=f"{'#' * block.level} {block.text}")
        if block.level and in_lines
        else evolve(block, level=0)
        if block.level
        else block
        for block in blocks
        if not block.apparatus
    ]
    body = _body_start(blocks)
    title = (
        _bare(blocks[0]) if body and not _pattern("apparatus").fullmatch(_bare(blocks[0])) else ""
    )
    found = [
        Section(Text("\n\n".join(b.text for b in prose)), (*prose,), file, chapter, opens, in_lines)
        for chapter, opens, prose in _split(blocks[body:])
    ]
    return title, found


def _split(blocks: Sequence[Block]) -> Iterator[tuple[str, bool, list[Block]]]:
    chapter, opens, skipping = "", False, False
    prose: list[Block] = []
    for block in blocks:
        if block.level or _is_break(block):
            if prose:
                yield chapter, opens, prose
                prose, opens = [], False
            if block.level:
                chapter, opens = _bare(block), True
                skipping = _pattern("apparatus").fullmatch(chapter) is not None
        elif (
            opens and not prose and _pattern("numbered").fullmatch(chapter) and _is_subtitle(block)
        ):
            chapter = f"{chapter.rstrip('.')}: {_bare(block)}"
        elif not skipping:
            prose.append(block)
    if prose and _pattern("the_end").fullmatch(_bare(prose[-1])):
        prose.pop()
    if prose:
        yield chapter, opens, prose


def _body_start(blocks: Sequence[Block]) -> int:
    """The index of the first block after the title page and the contents."""
    keys = [words_in(block.text)[:2] if len(block.text) < 200 else [] for block in blocks[:400]]
    start = 0
    for index, block in enumerate(blocks[:60]):
        if _pattern("contents").fullmatch(_bare(block)):
            listed = keys[index + 1 : index + 2]
            again = (
                n for n in range(index + 2, len(keys)) if blocks[n].level and [keys[n]] == listed
            )
            start = next(again, 0) or _heading_before_prose(blocks, index + 1)
            break
    if start:
        return start
    chapters = (
        index
        for index, block in enumerate(blocks[:200])
        if block.level and _pattern("heading").fullmatch(_bare(block))
    )
    first = next(chapters, None) or next((n for n, b in enumerate(blocks[1:12], 1) if b.level), 0)
    if blocks and blocks[0].level and _pattern("heading").fullmatch(_bare(blocks[0])):
        return 0
    front = [block for block in blocks[:first] if not block.level]
    reads_as_story = any(_is_prose(block) for block in front)
    short = sum(count_words(block.text) for block in front) < TITLE_PAGE_WORDS
    return first if short and not reads_as_story else 0


def _is_prose(block: Block) -> bool:
    if _pattern("debris").search(block.text):
        return True  # to be reported, not passed over
    sentence = re.search(r"""[.!?:]["'”’]?$""", block.text) and count_words(block.text) > 3
    return bool(sentence) and not _pattern("imprint").search(block.text)


def _heading_before_prose(blocks: Sequence[Block], after: int) -> int:
    prose = next(
        (n for n in range(after, len(blocks)) if not blocks[n].level and _is_prose(blocks[n])),
        after,
    )
    return next((n for n in range(prose - 1, max(after, prose - 3), -1) if blocks[n].level), prose)
