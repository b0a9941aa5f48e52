"""What every format is read into."""

from __future__ import annotations

from attrs import frozen


@frozen
class Block:
    """A paragraph or a heading. Italics are written *thus*."""

    text: str
    #: Its line in a text file, or its paragraph number in any other.
    line: int
    #: 1 to 6 where the file marks it as a heading.
    level: int = 0
    #: Where each further line of a hard-wrapped paragraph begins in `text`.
    wraps: tuple[int, ...] = ()
    #: True where the file marks it as a title page, contents or the like.
    apparatus: bool = False
