"""Which scene each turn falls in. Both markers hold, however many turns there are."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from redthread.planning.scale import MARKED_FROM, WITH_A_CLOSE
from redthread.planning.strands import Strand

#: The subplots' secrets come out between these shares of the book.
REVEALS = (0.34, 0.8)
#: They keep this far from the main reveal, and may stray this far from their places.
APART, SLACK = 0.12, 0.03


def middle_third(scenes: int) -> range:
    return range(scenes // 3 + 1, scenes - scenes // 3 + 1)


def reveal_scene(scenes: int, reveal_at: float) -> int:
    """The main reveal leaves a scene for the close, unless the story is too short for both."""
    return min(max(2, math.ceil(scenes * reveal_at)), scenes - (scenes >= WITH_A_CLOSE))


def subplot_reveals(subplots: int, reveal_at: float) -> list[float]:
    """Shares of the book, evenly spread over what the main reveal leaves free."""
    steps = (REVEALS[0] + step / 100 for step in range(round(100 * (REVEALS[1] - REVEALS[0]))))
    free = [share for share in steps if abs(share - reveal_at) >= APART]
    if subplots == 1:
        return [free[len(free) // 2]]
    return [free[(len(free) - 1) * n // (subplots - 1)] for n in range(subplots)]


def main_shares(main: Strand, reveal_at: float) -> list[float]:
    """How far through the book each of the main turns is."""
    after = len(main.turns) - 1 - main.reveal
    return [
        *(reveal_at * at / main.reveal for at in range(main.reveal)),
        reveal_at,
        *(reveal_at + (1 - reveal_at) * at / after for at in range(1, after + 1)),
    ]


def place(strands: Sequence[Strand], scenes: int, reveal_at: float) -> list[list[int]]:
    """The scene of each turn of each strand. The first strand is the main one."""
    main, *subplots = strands
    revealed = reveal_scene(scenes, reveal_at)
    shares = [main_shares(main, reveal_at)]
    pins = {(0, 0): 1, (0, main.reveal): revealed, (0, len(main.turns) - 1): scenes}
    targets = subplot_reveals(len(subplots), reveal_at)
    for index, (strand, target) in enumerate(zip(subplots, targets, strict=True), 1):
        shares.append(_subplot_shares(strand, shares[0], target))
        share = shares[-1][strand.reveal]
        number = max(2, math.ceil(scenes * share))
        number = min(number, revealed - 1) if share < reveal_at else max(number, revealed)
        pins[index, strand.reveal] = max(1, min(number, scenes - 1))
    order = sorted(
        ((index, at) for index, own in enumerate(shares) for at in range(len(own))),
        key=lambda turn: (shares[turn[0]][turn[1]], turn),
    )
    numbers = dict(zip(order, _spread([pins.get(turn) for turn in order], scenes), strict=True))
    placed = [[numbers[index, at] for at in range(len(own))] for index, own in enumerate(shares)]
    if scenes >= MARKED_FROM:
        _move_into_middle(placed, main, scenes)
        if subplots:
            _give_a_subplot_a_scene(placed, main, scenes)
    return placed


def _subplot_shares(strand: Strand, main: Sequence[float], target: float) -> list[float]:
    """Just after the main turns that it says it follows, or evenly where it gives no order."""
    anchors = [turn.after for turn in strand.turns]
    ordered = anchors == sorted(anchors) and 0 < anchors[0] < anchors[-1] <= len(main)
    if ordered:
        shares = [min(main[anchor - 1], 0.99) + 0.001 for anchor in anchors]
    else:
        step = min(target / (strand.reveal + 1), 0.15)
        shares = [target + step * (at - strand.reveal) for at in range(len(anchors))]
    reveal = min(max(shares[strand.reveal], target - SLACK), target + SLACK)
    before, after = shares[: strand.reveal], shares[strand.reveal + 1 :]
    return [
        *(min(share, reveal) for share in before),
        reveal,
        *(min(max(share, reveal), 0.995) for share in after),
    ]


def _spread(pinned: Sequence[int | None], scenes: int) -> list[int]:
    """Space turns evenly between those that are pinned. Surplus turns share a scene."""
    fixed, reached = [(-1, 0)], 1
    for at, number in enumerate(pinned):
        if number:
            reached = max(reached, number)
            fixed.append((at, reached))
    numbers: list[int] = []
    for (start, first), (end, last) in pairwise([*fixed, (len(pinned), scenes + 1)]):
        loose, room = end - start - 1, last - first - 1
        for at in range(loose):
            spaced = first + 1 + room * (2 * at + 1) // (2 * loose)
            numbers.append(spaced if room > 0 else max(1, first))
        numbers.append(last)
    return numbers[:-1]


def _move_into_middle(placed: list[list[int]], main: Strand, scenes: int) -> None:
    """Turn the main thread there, and most of the rest. A move can spoil cause and effect, so the
    fewest turns are moved, and by the least."""
    middle = middle_third(scenes)

    def distance(number: int) -> int:
        return max(middle[0] - number, number - middle[-1], 0)

    def nearest(own: list[int]) -> int:
        first_after = sum(number < middle[0] for number in own)
        beside = [at for at in (first_after - 1, first_after) if 0 <= at < len(own)]
        held = [main.reveal] if own is placed[0] else []
        return min(beside, key=lambda at: (distance(own[at]) > 0, at in held, distance(own[at])))

    subplots = sorted(placed[1:], key=lambda own: distance(own[nearest(own)]))
    for own in (placed[0], *subplots[: len(placed) // 2]):
        at = nearest(own)
        own[at] = min(max(own[at], middle[0]), middle[-1])


def _give_a_subplot_a_scene(placed: list[list[int]], main: Strand, scenes: int) -> None:
    taken, middle = Counter(placed[0]), middle_third(scenes)
    if any(number not in taken for own in placed[1:] for number in own):
        return
    own = next(own for own in placed[1:] if any(number in middle for number in own))
    choices = (number for number in middle if number != placed[0][main.reveal])
    freed = min(choices, key=lambda number: (number not in own, taken[number]))
    neighbour = freed + 1 if freed + 1 in middle else freed - 1
    placed[0][:] = [neighbour if number == freed else number for number in placed[0]]
    nearest = min((n for n in own if n in middle), key=lambda number: abs(number - freed))
    own[:] = [freed if number == nearest else number for number in own]
