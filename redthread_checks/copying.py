"""Words that the book has already used: loops in a scene, and passages from earlier ones."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from redthread_checks import lexicon, meant
from redthread_checks.cues import places
from redthread_checks.grams import five_grams, grams, merged, trigrams
from redthread_core import Finding, Kind, Related, Scene, Scope, Severity, Text, check

#: The shortest run that counts as a repeat.
RUN = 8
#: A run this long blocks by itself.
LONG_RUN = 24
#: Shorter runs block when this share of the runs in one window are repeats.
DENSE_SHARE = 0.06
WINDOW = 850
#: One four-word phrase this many times in a window is a stutter.
STUTTER = 7
#: What the plan calls for may fill this share of a window.
MEANT_SHARE = 0.3
#: Among more repeated runs than this, a figure of speech is a tic.
FIGURE_ROOM = 12

LOOP = Kind(
    "loop",
    Severity.MAJOR,
    Scope.PASSAGE,
    what="Eight or more words repeat from earlier in the scene. It blocks from 24 words, or when "
    "6% of a page is repeats.",
    why="A reader notices, and a model that has repeated itself once tends to go round again.",
    false_alarm="A refrain that no plan calls for, or a character repeating what was just said.",
    tags=("expendable", "repetition"),
    best_effort=True,
    name="Repeated within a scene",
)
RECYCLED = Kind(
    "recycled",
    Severity.MAJOR,
    Scope.PASSAGE,
    what="Eight or more words repeat from an earlier scene. It blocks from 24 words, or when 6% of "
    "a page is repeats.",
    why="Readers notice a reused passage even chapters later.",
    false_alarm="A letter read twice, or testimony quoted back, where no plan calls for it.",
    tags=("expendable", "repetition"),
    best_effort=True,
    name="Repeated from an earlier scene",
)
STUTTERING = Kind(
    "stutter",
    Severity.MAJOR,
    Scope.SENTENCE,
    what="One four-word phrase comes seven times or more within 850 words.",
    why="It is a loop with small variations.",
    false_alarm="Deliberate incantation, or a long title used as a name.",
    tags=("expendable", "repetition"),
    name="Phrase that keeps returning",
)


def _long_runs(text: Text) -> tuple[int, ...]:
    return tuple(map(hash, grams(text.words, RUN)))


def _run_counts(text: Text) -> Counter[int]:
    return Counter(text.derive(_long_runs))


def _earlier_uses(scene: Scene) -> dict[int, list[int]]:
    """The scenes of the first few uses of each run that the book has had before.

    Such a run is made of five-word runs that it has had, so their index serves, and few are tried.
    """
    fives, memory = scene.text.derive(five_grams), scene.past.memory(five_grams)
    known, parts, uses = places(fives, memory.known(fives)), RUN - 4, dict[int, list[int]]()
    for first, last in zip(known, known[parts - 1 :], strict=False):
        if last - first < parts and (key := scene.text.derive(_long_runs)[first]) not in uses:
            rarest = min(map(memory.scenes, fives[first : last + 1]), key=len)
            likely, texts = dict.fromkeys(rarest), scene.past.texts
            found = (n for n in likely for _ in range(texts[n - 1].derive(_run_counts)[key]))
            uses[key] = list(islice(found, meant.MOST_TIMES))
    return {key: scenes for key, scenes in uses.items() if scenes}


@check(LOOP, RECYCLED, cases=lexicon.cases("copying.repeats"), streams=True)
def repeats(scene: Scene) -> Iterator[Finding]:
    text, earlier = scene.text, _earlier_uses(scene)
    fives = text.derive(five_grams)
    if not earlier and len(fives) - len(set(fives)) < RUN - 4:
        return
    keys = text.derive(_long_runs)
    first_seen = dict(zip(reversed(keys), range(len(keys) - 1, -1, -1), strict=True))
    starts = [at for at, key in enumerate(keys) if key in earlier or first_seen[key] < at]
    starts = _unplanned(scene, starts)
    crowd = DENSE_SHARE * max(150, min(WINDOW, len(keys)))
    for first, count in merged(starts, RUN):
        near = bisect_left(starts, first + WINDOW // 2) - bisect_left(starts, first - WINDOW // 2)
        certain = count >= LONG_RUN or near >= crowd
        span, key = text.word_span(first, count), keys[first]
        sparse = not certain and near <= FIGURE_ROOM
        if key in earlier:
            rare = len(earlier[key]) < meant.MOST_TIMES
            if sparse and rare and meant.is_said_again(scene, first, count):
                continue
            number = earlier[key][0]
            certain = certain and not (rare and meant.is_replayed(scene, span, number))
            source = scene.past.texts[number - 1]
            origin = _origin(source, number, source.derive(_long_runs).index(key), count)
            message = f"{count} words repeat from scene {number}."
            yield Finding("recycled", span, message, (origin,), certain=certain)
        elif not (sparse and meant.is_figure(text, first, count, RUN)):
            origin = _origin(
                text, scene.number, first_seen[key], min(count, first - first_seen[key])
            )
            message = f"{count} words repeat from earlier in the scene."
            yield Finding("loop", span, message, (origin,), certain=certain)


def _unplanned(scene: Scene, starts: list[int]) -> list[int]:
    """Without the repeats that the plan calls for, unless they have taken the scene over."""
    refrains = meant.refrain_words(scene) if starts else set()
    left = [at for at in starts if refrains.isdisjoint(range(at, at + RUN))]
    for first, count in merged(left, RUN):
        if meant.is_called_for(scene, first, count) and meant.is_spaced(
            scene.text, first, count, RUN
        ):
            left = [at for at in left if not first <= at < first + count]
    return left if len(starts) - len(left) <= MEANT_SHARE * WINDOW else starts


def _origin(source: Text, number: int, first: int, count: int) -> Related:
    span = source.word_span(first, min(count, len(source.words) - first))
    return Related(number, span.text, span.start)


@check(STUTTERING, cases=lexicon.cases("copying.stutters"), streams=True)
def stutters(scene: Scene) -> Iterator[Finding]:
    text = scene.text
    if max(Counter(text.derive(trigrams)).values(), default=0) < STUTTER:
        return
    frequent = {gram for gram, n in Counter(grams(text.words, 4)).items() if n >= STUTTER}
    seen: dict[tuple[str, ...], list[int]] = {}
    excess = []
    for at, gram in enumerate(grams(text.words, 4)):
        if gram in frequent:
            uses = seen.setdefault(gram, [])
            uses.append(at)
            most = STUTTER * (1 + (len(uses) >= STUTTER and meant.is_called_for(scene, at, 4)))
            if len(uses) >= most and at - uses[-most] <= WINDOW:
                excess.append(at)
    for first, count in merged(excess, 4):
        span = text.word_span(first, count)
        yield Finding("stutter", span, f"This phrase has come {STUTTER} times on this page.")
