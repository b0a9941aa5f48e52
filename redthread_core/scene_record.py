"""What a model made of one scene, beside its facts. It belongs to that text, and to no other."""

from __future__ import annotations

from typing import Literal

from attrs import frozen

#: `done` and `missing` are parts of the scene's work. The next three are what it should not do.
Sort = Literal[
    "done", "missing", "forbidden", "secret", "departure", "loose end", "place", "time", "quote"
]


@frozen
class Claim:
    sort: Sort
    text: str
    #: The words that show it, and their offset. For what is missing: both sides of the gap.
    quote: str
    start: int = 0


@frozen
class Record:
    claims: tuple[Claim, ...] = ()
    #: The scene in a few sentences, and in one.
    summary: str = ""
    line: str = ""
    present: tuple[str, ...] = ()
    #: Set by the core: the reader's id, and whether its model has passed an exam.
    reader: str = ""
    examined: bool = False

    def of(self, *sorts: Sort) -> list[Claim]:
        return [claim for claim in self.claims if claim.sort in sorts]
