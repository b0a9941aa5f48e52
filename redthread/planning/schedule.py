"""Which scene turns which thread. No reply from a model can alter this."""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import accumulate, pairwise

from attrs import evolve

from redthread.resources import data
from redthread_core import SceneSpec, Thread, Transition

SCENE_WORDS = 850
SCENES_PER_CHAPTER = 3
#: Subplots lead about this share of the scenes.
SUBPLOT_SHARE = 0.4
#: About this share of a thread's scenes turn it.
TURNING_SHARE = 0.7
DORMANT, OPENED, REVEALED, RESOLVED = "dormant", "opened", "revealed", "resolved"


def scene_count(words: int, scene_words: int = SCENE_WORDS) -> int:
    return max(min(3, words // 300), round(words / scene_words), 1)


def subplot_count(scenes: int) -> int:
    return 0 if scenes < 6 else min(7, 1 + scenes // 18)


def middle_third(scenes: int) -> range:
    return range(scenes // 3 + 1, scenes - scenes // 3 + 1)


def schedule(
    words: int, scenes: int, seed: int = 0
) -> tuple[tuple[Thread, ...], tuple[SceneSpec, ...]]:
    """Threads and scenes with structure and lengths, and no story yet."""
    leads = _leading_scenes(scenes)
    transitions: dict[int, list[Transition]] = {n: [] for n in range(1, scenes + 1)}
    depends: dict[int, set[int]] = {n: set() for n in transitions}
    threads = []
    for index, led in enumerate(leads):
        turning = _turning(led, scenes)
        states = _states(len(turning))
        thread = Thread(f"sub{index}" if index else "main", "", states, main=not index)
        threads.append(evolve(thread, reveal=REVEALED if REVEALED in states else RESOLVED))
        # The main plot looks in on every third scene of a subplot, but never on its first.
        visits = [n for other in leads[1:] for n in other[2:-1:3]] if not index else []
        arrivals, state = dict(zip(turning, states[1:], strict=True)), DORMANT
        present = sorted([*led, *visits])
        for number in present:
            requires = {thread.id: state} if state != DORMANT else {}
            transition = Transition(thread.id, arrivals.get(number, ""), requires)
            transitions[number].insert(0 if number in led else len(leads), transition)
            state = transition.to or state
        for earlier, later in pairwise([*present, *([scenes] if index else [])]):
            depends[later].add(earlier)
    specs = tuple(
        SceneSpec(
            f"s{number}",
            target,
            chapter=(number - 1) // SCENES_PER_CHAPTER + 1,
            depends=tuple(f"s{n}" for n in sorted(depends[number])),
            transitions=tuple(transitions[number]),
        )
        for number, target in enumerate(word_targets(words, scenes, seed), 1)
    )
    return tuple(threads), specs


def word_targets(words: int, scenes: int, seed: int = 0) -> list[int]:
    """Scenes lengthen towards the end, and every fourth is short. They add up exactly."""
    jitter = random.Random(seed)
    weights = [
        (0.85 + 0.3 * index / max(1, scenes - 1))
        * (0.78 if index % 4 == 3 and index < scenes - 1 else 1)
        * jitter.uniform(0.94, 1.06)
        for index in range(scenes)
    ]
    total = sum(weights)
    ends = [int(round(words * reached / total, -1)) for reached in accumulate(weights[:-1])]
    return [end - start for start, end in pairwise([0, *ends, words])]


def _leading_scenes(scenes: int) -> list[list[int]]:
    """The scenes that each thread leads, the main thread's first."""
    subplots, third, middle = subplot_count(scenes), scenes // 3, middle_third(scenes)
    free = set(range(2, scenes))
    each = max(3, round(scenes * SUBPLOT_SHARE / max(1, subplots)))

    def take(wanted: float, within: range) -> int:
        number = min(free.intersection(within), key=lambda n: (abs(n - wanted), n))
        free.remove(number)
        return number

    # The main thread keeps a scene in the middle, whatever the subplots take.
    reserved = [take((scenes + 1) / 2 + 0.6, middle)] if subplots else []
    anchors = [
        (
            take(2 + index * (third - 1) / subplots, range(2, third + 1)),
            take(middle[0] + (index + 0.5) * (len(middle) - 1) / subplots, middle),
            take(scenes - 1 - index * (third - 1) / subplots, range(middle[-1] + 1, scenes)),
        )
        for index in range(subplots)
    ]
    leads = []
    for first, centre, last in anchors:
        even = [first + (last - first) * step / (each - 1) for step in range(1, each - 1)]
        even.remove(min(even, key=lambda place: abs(place - centre)))
        leads.append(sorted([first, centre, last, *(take(p, range(first, last)) for p in even)]))
    return [sorted({1, *reserved, *free, scenes}), *leads]


def _turning(led: Sequence[int], scenes: int) -> list[int]:
    if len(led) <= 4:
        return list(led)
    count = round(len(led) * TURNING_SHARE)
    chosen = {led[round(step * (len(led) - 1) / (count - 1))] for step in range(count)}
    in_middle = [number for number in led if number in middle_third(scenes)]
    return sorted(chosen if chosen.intersection(in_middle) else chosen.union(in_middle[:1]))


def _states(turns: int) -> tuple[str, ...]:
    names = list(data("stages")["middle"])
    middle = [
        names[step % len(names)] + (f" {step // len(names) + 1}" if step >= len(names) else "")
        for step in range(turns - 3)
    ]
    if turns > 2:
        middle.insert(round(len(middle) * 0.75), REVEALED)
    return (DORMANT, *([OPENED] if turns > 1 else []), *middle, RESOLVED)
