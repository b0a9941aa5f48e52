"""Scenes with their turns, clues, lengths and chapters. No later reply can alter them."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise

from attrs import evolve

from redthread.planning.placing import place
from redthread.planning.scale import LONG_FROM, WIDE_FROM
from redthread.planning.strands import Strand, Turn
from redthread_core import SceneSpec, Thread, Transition

DORMANT = "dormant"
#: The sizes that a chapter may have, in scenes, the likeliest first.
CHAPTER_SCENES = (3, 4, 2)
#: A scene's length beside the usual: one that turns nothing, and one by the size of its turn.
QUIET, BY_SIZE = 0.7, {"brief": 0.6, "full": 1.0, "set_piece": 1.7}
#: What each further turn adds, as a share of its own length, and what each clue to explain adds.
SHARING, EXPLAINING = 0.5, 0.08
#: Shares of a length: for a subplot's turn, and for the close. No scene is over the last.
SUBPLOT, CLOSE, LONGEST = 0.85, 0.9, 2.3
STORY_CLOSE = 1.2


def schedule(
    strands: Sequence[Strand], words: int, scenes: int, reveal_at: float, seed: int = 0
) -> tuple[tuple[Thread, ...], tuple[SceneSpec, ...]]:
    """The first strand is the main one."""
    placed = place(strands, scenes, reveal_at)
    specs = {number: SceneSpec(f"s{number}", 0) for number in range(1, scenes + 1)}
    threads = []
    for strand, own, visits in zip(strands, placed, _visits(placed, scenes), strict=True):
        threads.append(_lay_turns(specs, strand, own, visits))
        _lay_clues(specs, strand, own)
    lengths = _lengths(words, list(_weights(strands, placed, [*specs.values()])), seed)
    chapters = chapter_numbers(scenes, placed[0])
    return tuple(threads), tuple(
        evolve(
            spec,
            words=length,
            chapter=chapter,
            depends=tuple(sorted({*spec.depends} - {spec.id}, key=lambda id_: int(id_[1:]))),
        )
        for spec, length, chapter in zip(specs.values(), lengths, chapters, strict=True)
    )


def _visits(placed: Sequence[Sequence[int]], scenes: int) -> list[list[int]]:
    """For each thread, the scenes that carry it with no turn. Every third goes to a subplot."""
    visits: list[list[int]] = [[] for _ in placed]
    turning = {number for own in placed for number in own}
    free = (number for number in range(1, scenes + 1) if number not in turning)
    for count, number in enumerate(free):
        last_seen = {
            index: max(n for n in (*own, *visits[index]) if n < number)
            for index, own in enumerate(placed)
            if index and own[0] < number < own[-1]
        }
        chosen = min(last_seen, key=last_seen.__getitem__) if last_seen and count % 3 == 2 else 0
        visits[chosen].append(number)
    return visits


def _lay_turns(
    specs: dict[int, SceneSpec], strand: Strand, own: Sequence[int], visits: Sequence[int]
) -> Thread:
    """A scene turns a thread once, so turns that share a scene share a state."""
    by_scene: dict[int, list[Turn]] = {number: [] for number in sorted((*own, *visits))}
    for turn, number in zip(strand.turns, own, strict=True):
        by_scene[number].append(turn)
    thread, states, earlier = strand.thread, {0: DORMANT}, list[str]()
    for number, turns in by_scene.items():
        state = list(states.values())[-1]
        requires = {thread.id: state} if state != DORMANT else {}
        if turns:
            states[number] = new_state(turns[-1].name, states.values())
        events = tuple(dict.fromkeys(event for turn in turns for event in turn.events))
        spec = specs[number]
        specs[number] = evolve(
            spec,
            transitions=(
                *spec.transitions,
                Transition(thread.id, states.get(number, ""), requires, events),
            ),
            keeps=tuple(dict.fromkeys((*spec.keeps, *(k for turn in turns for k in turn.keeps)))),
            depends=(*spec.depends, *earlier),
        )
        earlier = [spec.id]
    finale = specs[len(specs)]
    specs[len(specs)] = evolve(finale, depends=(*finale.depends, *earlier))
    return evolve(thread, states=tuple(states.values()), reveal=states[own[strand.reveal]])


def new_state(name: str, taken: Collection[str]) -> str:
    candidates = (name, *(f"{name} {count}" for count in range(2, len(taken) + 2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _lay_clues(specs: dict[int, SceneSpec], strand: Strand, own: Sequence[int]) -> None:
    for clue, (planting, paying) in zip(strand.thread.clues, strand.clues, strict=True):
        paid = max(own[paying], min(2, len(specs)))
        planted = max(1, min(own[planting], paid - 1))
        specs[planted] = evolve(specs[planted], plants=(*specs[planted].plants, clue.id))
        spec = specs[paid]
        specs[paid] = evolve(
            spec, pays=(*spec.pays, clue.id), depends=(*spec.depends, specs[planted].id)
        )


def _weights(
    strands: Sequence[Strand], placed: Sequence[Sequence[int]], specs: Sequence[SceneSpec]
) -> Iterator[float]:
    """The reveal and the climax are set pieces, whatever the model said of them."""
    main, needs = strands[0], [list[float]() for _ in specs]
    last = len(main.turns) - 1
    for strand, own in zip(strands, placed, strict=True):
        for at, (turn, number) in enumerate(zip(strand.turns, own, strict=True)):
            if strand is not main:
                need = SUBPLOT * BY_SIZE[turn.size]
            elif at in (main.reveal, max(main.reveal, last - 1)):
                need = BY_SIZE["set_piece"]
            else:
                # Short of a novel, the ending may be the great scene, with no close after it.
                need = BY_SIZE[turn.size]
                if at == last:
                    need = CLOSE if len(specs) >= WIDE_FROM else max(need, STORY_CLOSE)
            needs[number - 1].append(need)
    for spec, own_needs in zip(specs, needs, strict=True):
        most = max(own_needs, default=QUIET)
        weight = most + SHARING * max(0, sum(own_needs) - most) + EXPLAINING * len(spec.pays)
        # A story has too few words for any scene to take many times another's.
        yield min(weight, LONGEST) ** (1 if len(specs) >= LONG_FROM else 0.5)


def _lengths(words: int, weights: Sequence[float], seed: int) -> list[int]:
    """They add up exactly."""
    jitter = random.Random(seed)
    reached = list(accumulate(weight * jitter.uniform(0.9, 1.1) for weight in weights))
    ends = [int(round(words * part / reached[-1], -1)) for part in reached[:-1]]
    return [end - start for start, end in pairwise([0, *ends, words])]


def chapter_numbers(scenes: int, strong: Collection[int] = ()) -> list[int]:
    """Each scene's chapter. A chapter ends on a `strong` scene if one is near."""
    numbers: list[int] = []
    while left := scenes - len(numbers):
        sizes = [size for size in CHAPTER_SCENES if left - size >= min(CHAPTER_SCENES)]
        # Each chapter costs a call, so a short one must be made up for before there is another.
        if len(numbers) < CHAPTER_SCENES[0] * len(set(numbers)):
            sizes = [size for size in sizes if size >= CHAPTER_SCENES[0]]
        ending_well = [size for size in sizes if len(numbers) + size in strong]
        size = left if left <= max(CHAPTER_SCENES) else (ending_well or sizes)[0]
        numbers += [numbers[-1] + 1 if numbers else 1] * size
    return numbers
