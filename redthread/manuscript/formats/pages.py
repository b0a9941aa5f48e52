"""Gather a word processor's paragraphs into blocks, numbered as a reader would count them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import count
from xml.etree.ElementTree import Element

from attrs import evolve

from redthread.manuscript.blocks import Block, Role, Style, TextRun, blocks_from, is_read
from redthread.manuscript.formats.archive import tag

#: A picture alone in its paragraph is an ornament if it is no taller than this, in inches.
ORNAMENT_HEIGHT = 1.2


class Pages:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.number = 0
        self._rows = count()
        self._cell: tuple[int, int] | None = None

    def add(
        self, runs: Iterable[TextRun], style: Style, empty: Role | None = Role.GAP, item: int = 0
    ) -> None:
        """`empty` is what the paragraph stands for if it has no text. TEXT is a bare heading."""
        found = blocks_from(runs, self.number + 1, style)
        self.number += is_read(found)
        if self._cell or item:
            found = [evolve(block, cell=self._cell, item=item) for block in found]
        self.blocks += found
        if is_read(found) or style.aside or self._cell:
            return
        if style.role is Role.BREAK or empty is Role.BREAK:
            self.mark(Role.BREAK)
        elif empty is Role.TEXT:
            self.blocks.append(Block("", self.number + 1, style.level))
        elif empty and not found:
            self.mark(empty)

    def mark(self, role: Role) -> None:
        self.blocks.append(Block("", self.number + 1, role=role))

    def cells(self, row: Element) -> Iterator[Element]:
        """Each cell of a row. What is added meanwhile is in that cell."""
        cells = [child for child in row if not tag(child).endswith("Pr")]
        number, outer = next(self._rows), self._cell
        for column, cell in enumerate(cells):
            # A table of one column is only a frame.
            self._cell = (number, column) if cells[1:] else outer
            yield cell
        self._cell = outer
