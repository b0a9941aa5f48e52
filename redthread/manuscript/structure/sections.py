"""A manuscript's documents to its scenes."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby
from pathlib import Path

from attrs import evolve, frozen

from redthread.manuscript.blocks import Block, Document, Role
from redthread.manuscript.limits import require_few_scenes
from redthread.manuscript.omissions import Aside, Omissions
from redthread.manuscript.structure.matter import Matter, without_gutenberg
from redthread.manuscript.structure.ranks import ranked
from redthread.manuscript.structure.series import typed_headings
from redthread.manuscript.structure.stretches import Stretch, settled, stretches_of
from redthread_core import Text

#: Space round fewer words than this sets off a letter or a verse, and parts no scenes.
INSET_WORDS = 60
#: An author with this many ornaments does not also mark breaks with space.
ORNAMENTS = 3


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
    #: The heading of the part that it opens, if it opens one.
    part: str = ""
    #: What its project calls the document that it is in.
    document: str = ""
    #: Whether `text` is the file's own characters, marks and all.
    verbatim: bool = True
    encoding: str | None = None
    #: The title that the author gave the scene itself.
    title: str = ""

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(block.text) + 2 for block in self.blocks[:-1])]

    def line_at(self, offset: int) -> int:
        if not self.blocks:
            return 1
        index, within = self.block_at(offset)
        return self.blocks[index].line + bisect_right(self.blocks[index].wraps, within)

    def block_at(self, offset: int) -> tuple[int, int]:
        """Its index, and the offset within it."""
        index = bisect_right(self._starts, offset) - 1
        return index, offset - self._starts[index]


def sections(
    documents: Sequence[Document], shapes: Sequence[str], omissions: Omissions
) -> tuple[str, list[Section]]:
    """The title, if the text has one, and the scenes."""
    placed = []
    for document in documents:
        for block in without_gutenberg(document.blocks):
            if not block.aside:
                placed.append((document, settled(block, document)))
            elif block.text:
                omissions.add(block.aside, document.place, block.text)
    placed = list(_with_gaps_judged(placed))
    require_few_scenes(sum(b.role is Role.BREAK and not b.text for _, b in placed) // 2)
    typed = typed_headings([block for _, block in placed], shapes)
    matter = Matter(omissions)
    stretches = matter.story(stretches_of(placed, typed))
    cutter = _Cutter(omissions)
    for stretch, rank in ranked(stretches) if stretches else ():
        cutter.add(stretch, rank)
    cutter.drop_unused(Role.PART)
    return matter.title or cutter.title, cutter.sections


def _with_gaps_judged(placed: list[tuple[Document, Block]]) -> Iterator[tuple[Document, Block]]:
    """Empty paragraphs part two scenes where there are more of them than the author's habit."""
    spaced: list[tuple[Document, Block, int]] = []
    gap = 0
    for document, block in placed:
        if block.role is Role.GAP:
            gap += 1
        else:
            spaced.append((document, block, gap))
            gap = 0
    habit = Counter(gap for _, block, gap in spaced if block.text and not block.level)
    usual = max((gap for gap, count in habit.items() if 4 * count > habit.total()), default=0)
    if sum(block.role is Role.BREAK for _, block, _ in spaced) >= ORNAMENTS:
        usual = max(habit, default=0)
    pieces: list[list[tuple[Document, Block]]] = [[]]
    for document, block, gap in spaced:
        if gap > usual or block.level or block.role is Role.BREAK:
            pieces.append([])
        pieces[-1].append((document, block))
    before = 0
    for piece in filter(None, pieces):
        (document, first), words = piece[0], sum(block.words for _, block in piece)
        if not first.level and first.role is not Role.BREAK and min(before, words) >= INSET_WORDS:
            yield document, Block("", first.line, role=Role.BREAK)
        yield from piece
        before = words


class _Cutter:
    def __init__(self, omissions: Omissions) -> None:
        self._omissions = omissions
        self.sections: list[Section] = []
        self.title = self._chapter = ""
        #: The headings that no scene has yet come under.
        self._unused: dict[Role, Stretch] = {}

    def add(self, stretch: Stretch, rank: Role) -> None:
        line, title = stretch.label.line, ""
        if rank is Role.TITLE:
            self.title = "" if stretch.is_implied else line
            self._omit(Aside.FRONT_MATTER, stretch)
        elif rank is Role.SCENE:
            # A project's scene titles, and labels such as "Scene 2", are not for the reader.
            if (
                stretch.is_implied
                or stretch.document.name
                or stretch.label.kind == "scene"
                or not stretch.texts
            ):
                self._omit(Aside.SCENE_TITLES, stretch)
            else:
                title = line
        elif rank is Role.PART and (book := self._unused.get(Role.PART)):
            stretch.label = evolve(stretch.label, line=f"{book.label.line} / {line}")
            self.drop_unused(Role.CHAPTER)
            self._unused[rank] = stretch
        else:
            self.drop_unused(rank)
            self._unused[rank], self._chapter = stretch, line * (rank is Role.CHAPTER)
        for prose in _scenes(stretch.blocks):
            document, part = stretch.document, self._unused.get(Role.PART)
            self.sections.append(
                Section(
                    Text("\n\n".join(block.text for block in prose)),
                    prose,
                    document.file,
                    self._chapter,
                    bool(self._unused) or not self.sections,
                    document.in_lines,
                    part.label.line if part else "",
                    document.name,
                    document.verbatim,
                    document.encoding,
                    title,
                )
            )
            title = ""
            self._unused.clear()
            require_few_scenes(len(self.sections))

    def drop_unused(self, down_from: Role) -> None:
        for rank in {down_from, Role.CHAPTER} & self._unused.keys():
            self._omit(Aside.EMPTY_HEADINGS, self._unused.pop(rank))

    def _omit(self, what: Aside, stretch: Stretch) -> None:
        if stretch.label.line and not stretch.is_implied:
            self._omissions.add(what, stretch.document.place, stretch.label.line)


def _scenes(blocks: Sequence[Block]) -> Iterator[tuple[Block, ...]]:
    """A break that has words, as a paragraph in a style for breaks may, keeps them after it."""
    breaks = accumulate(block.role is Role.BREAK for block in blocks)
    for _, group in groupby(zip(breaks, blocks, strict=True), key=lambda pair: pair[0]):
        if prose := tuple(block for _, block in group if block.text):
            yield prose
