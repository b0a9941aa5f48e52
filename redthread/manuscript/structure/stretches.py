"""A book cut at every heading, before any heading is known for a part, a chapter or a scene."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from attrs import define, evolve, field

from redthread.manuscript.blocks import Block, Document, Role
from redthread.manuscript.inline import has_asides, unmarked
from redthread.manuscript.structure.labels import (
    Label,
    in_title_case,
    is_ornament,
    label_of,
    pattern,
)

#: Typed headings lie below any that the file marks.
TYPED = 100
LONGEST_MARKED = 200
LONGEST_SUBTITLE = 70


@define(eq=False)
class Stretch:
    """A heading, and the blocks up to the next."""

    document: Document
    heading: Block
    label: Label
    #: Smaller for a heading that stands above another.
    tier: int
    blocks: list[Block] = field(factory=list)

    @property
    def is_implied(self) -> bool:
        """Whether its heading is no part of the text, but only a file's or a folder's name."""
        return self.heading.role in (Role.NAME, Role.FOLDER)

    @property
    def texts(self) -> list[Block]:
        return [block for block in self.blocks if block.text]


def settled(block: Block, document: Document) -> Block:
    """An ornament is a break in any style, and a heading style does not make prose a heading."""
    if block.role is Role.BREAK or is_ornament(block.text):
        worded = any(map(str.isalnum, block.text)) and not is_ornament(block.text)
        return evolve(block, level=0, text=block.text * worded, role=Role.BREAK)
    if not block.level or block.role not in (Role.TEXT, Role.TITLE):
        return block
    if pattern("debris").search(block.text):
        hashes = f"{'#' * block.level} " * document.in_lines
        return evolve(block, level=0, text=hashes + block.text, role=Role.TEXT)
    return evolve(block, level=0, role=Role.TEXT) if len(block.text) > LONGEST_MARKED else block


def stretches_of(
    placed: Sequence[tuple[Document, Block]], typed: Sequence[dict[int, Label]]
) -> list[Stretch]:
    """Every document must open with a heading, if only an implied one."""
    tiers = {
        index: (TYPED + n, series[index]) for n, series in enumerate(typed) for index in series
    }
    found: list[Stretch] = []
    depth = 0
    for index, (document, block) in enumerate(placed):
        if block.role in (Role.NAME, Role.FOLDER):
            depth = block.level - 1
            found.append(Stretch(document, block, label_of(block.text), block.level))
        elif block.level:
            tier = depth + block.level * (block.role is not Role.TITLE)
            found.append(Stretch(document, block, label_of(block.text), tier))
        elif index in tiers:
            found.append(Stretch(document, block, tiers[index][1], tiers[index][0]))
        else:
            found[-1].blocks.append(block)
    repeated = {
        a for a, b in pairwise(found) if _repeats(b.label, a.label) and _is_only_a_number(a)
    }
    return _with_straplines(_with_subtitles([one for one in found if one not in repeated]))


def _is_only_a_number(stretch: Stretch) -> bool:
    return not (stretch.texts or stretch.label.title or stretch.is_implied)


def _repeats(label: Label, above: Label) -> bool:
    """As "Chapter 2: Bread" does under "Chapter 2", in a file that was joined from others."""
    return bool(label.kind) and (label.word, label.number) == (above.word, above.number)


def _with_subtitles(stretches: list[Stretch]) -> list[Stretch]:
    """Join each title to the bare number on the line above it, if that is the book's habit."""
    numbers = Counter[str]()
    alike = Counter((s.label.word, s.tier) for s in stretches if not s.label.is_bare)
    titled: list[tuple[str, Stretch, Stretch | None]] = []
    tiers = Counter(s.tier for s in stretches if not s.is_implied and s.label.is_bare)
    for stretch, following in zip_longest(stretches, stretches[1:]):
        label = stretch.label
        if label.title or label.is_bare or stretch.is_implied or label.kind == "scene":
            continue
        if label.could_name_a_book and alike[label.word, stretch.tier] == 1:
            continue
        habit = "chapter" if label.is_named else label.kind or "chapter"
        numbers[habit] += not label.is_named
        if first := next(iter(stretch.texts), None):
            if (
                first is stretch.blocks[0]
                and _is_subtitle(first)
                and (stretch.texts[1:] or label.kind == "part")
            ):
                titled.append((habit, stretch, None))
        elif following and following.label.is_bare and following.heading.role is Role.TEXT:
            # Under a part's number, a heading with text is its first chapter's.
            titled += (
                [] if label.kind == "part" and following.texts else [(habit, stretch, following)]
            )
    # The same line under every number, such as "Dear Diary", is no title.
    lines = Counter(stretch.texts[0].text for _, stretch, following in titled if not following)
    titled = titled if len(lines) != 1 or lines.total() < 2 else [one for one in titled if one[2]]
    under = Counter(following.tier for _, _, following in titled if following)
    usual = Counter(habit for habit, _, _ in titled)
    joined: set[Stretch] = set()
    for habit, stretch, following in titled:
        if 2 * usual[habit] <= numbers[habit] or (stretch.label.is_named and usual[habit] < 2):
            continue
        if following is None:
            first = stretch.texts[0]
            title = unmarked(first.text)
            stretch.blocks = stretch.blocks[stretch.blocks.index(first) + 1 :]
        elif under[following.tier] >= 0.8 * tiers[following.tier]:
            title, stretch.blocks = following.label.line, following.blocks
            joined.add(following)
        else:
            continue
        line = ": ".join(filter(None, (stretch.label.line.rstrip(".:"), title)))
        joint = evolve(stretch.label, line=line, title=title, mark=":")
        stretch.label = own if _repeats(own := label_of(title), stretch.label) else joint
    return [stretch for stretch in stretches if stretch not in joined]


def _with_straplines(stretches: list[Stretch]) -> list[Stretch]:
    """A level of heading that comes only straight under another, once each, is part of that one."""
    counts = Counter(s.tier for s in stretches if not s.is_implied)
    pairs = [
        (above, below)
        for above, below in pairwise(stretches)
        if not (above.texts or above.is_implied or below.is_implied or above.label.kind == "part")
        if below.heading.level > 1 and below.heading.role is Role.TEXT and below.label.is_bare
        if above.tier < below.tier or above.tier >= TYPED
    ]
    under = Counter(below.tier for _, below in pairs)
    joined: set[Stretch] = set()
    for above, below in pairs:
        if 1 < under[below.tier] == counts[below.tier] and above not in joined:
            above.label = evolve(above.label, line=f"{above.label.line}: {below.label.line}")
            above.blocks = below.blocks
            joined.add(below)
    return [stretch for stretch in stretches if stretch not in joined]


def _is_subtitle(block: Block) -> bool:
    if (
        len(block.text) > LONGEST_SUBTITLE
        or has_asides(block.text)
        or pattern("debris").search(block.text)
    ):
        return False
    line = unmarked(block.text)
    loud = line.isupper() or block.prominent
    ending = line[-1:].isalnum() or (loud and line[-1:] in ".?!)”’")
    dateline = re.search(r", .*\d", line)
    return line[:1].isalnum() and ending and (loud or (in_title_case(line) and not dateline))
