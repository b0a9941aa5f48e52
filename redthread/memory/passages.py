"""The book's own words that a scene needs. Code finds them, so they need no record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile, zip_longest

from redthread.memory.so_far import NEAR_SCENES, record_of
from redthread.memory.wording import closest, nameless_stems, stems
from redthread_core import Clue, Scene, Text, count_words
from redthread_core.book import Book

PASSAGES, PASSAGE_WORDS, SCENES = 4, 70, 20
#: A word tells scenes apart if it is in no more than this many of them, or this share.
RARE_SCENES, RARE_SHARE = 2, 0.1
#: For each line of a scene's work, this many scenes are searched.
SEARCHED = 3
#: At most this many scenes are chosen for who was in them.
MEETINGS = 3
#: A sentence with this share of a clue's words plants it.
PLANTS = 0.3


def _stems_of(text: Text) -> tuple[str, ...]:
    return tuple(stems(" ".join(text.vocabulary)))


def share_said(scene: Scene, line: str) -> float:
    """The share of a line's words, names aside, that the book has used so far."""
    wanted = nameless_stems(line, scene)
    return len(scene.past.memory(_stems_of).known(wanted)) / len(wanted) if wanted else 1.0


def recalled(scene: Scene, work: Sequence[str]) -> list[str]:
    """Sentences from far back on the uncommon things that the scene's work speaks of."""
    found = sorted((pair for line in work for pair in _bearing_on(scene, line)), reverse=True)
    return list(dict.fromkeys(sentence for _, sentence in found))[:PASSAGES]


def _bearing_on(scene: Scene, line: str) -> Iterator[tuple[float, str]]:
    memory, wanted = scene.past.memory(_stems_of), stems(line)
    most = max(RARE_SCENES, RARE_SHARE * scene.number)
    places = {stem: memory.scenes(stem) for stem in sorted(nameless_stems(line, scene))}
    rare = {stem: 1 / len(found) for stem, found in places.items() if 0 < len(found) <= most}
    scores: Counter[int] = Counter()
    for stem in rare:
        scores.update(n for n in places[stem] if n < scene.number - NEAR_SCENES)
    for number, _ in scores.most_common(SEARCHED):
        for sentence in scene.past.texts[number - 1].sentences:
            shared = wanted & stems(sentence.text)
            if len(shared) > 1 and shared & rare.keys() and _is_short(sentence.text):
                yield len(shared) * sum(rare.get(stem, 0) for stem in shared), sentence.text


def scenes_bearing_on(scene: Scene, work: str) -> list[int]:
    """Earlier scenes: the last, its people's last, then those that share most words with `work`."""
    memory, scores = scene.past.memory(_stems_of), dict.fromkeys(range(1, scene.number), 0.0)
    for places in map(memory.scenes, sorted(stems(work))):
        for number in places:
            scores[number] += 1 / len(places)
    alike = sorted(scores, key=lambda number: (scores[number], number), reverse=True)
    last = range(1, scene.number)[-1:]
    return list(dict.fromkeys((*last, *_last_meetings(scene), *alike)))[:SCENES]


def _last_meetings(scene: Scene) -> list[int]:
    """Where each of those whom the viewpoint meets was last on stage, and the time before that.

    Without them a writer has somebody do for the first time what they did two chapters ago.
    """
    spec, specs = scene.spec, scene.plan.scenes
    each = (
        islice((n for n in range(scene.number - 1, 0, -1) if name in specs[n - 1].cast), MEETINGS)
        for name in spec.cast
        if name != spec.viewpoint
    )
    in_turn = (number for row in zip_longest(*each) for number in row if number)
    return [number for number in dict.fromkeys(in_turn) if number < scene.number - 1][:MEETINGS]


def planting(book: Book, clue: Clue, before: int) -> str:
    """The words in which the reader was shown a clue; empty if none can be found."""
    specs = enumerate(book.plan.scenes[: before - 1], 1)
    first = next((number for number, spec in specs if clue.id in spec.plants), before)
    commits = list(filter(None, map(book.commit_at, range(first, before))))
    for claim in (claim for commit in commits for claim in record_of(commit).of("done")):
        if claim.text == clue.seen and _is_short(claim.quote):
            return claim.quote
    sentences = (s.text for commit in commits[:1] for s in book.text(commit).sentences)
    share, sentence = closest(clue.seen, filter(_is_short, sentences))
    return sentence if share >= PLANTS else ""


def head(first: Text, words: int) -> str:
    """Its first sentences, as many as fit."""
    ends = (sentence.end for sentence in first.sentences)
    fitting = takewhile(lambda end: count_words(first.raw[:end]) <= words, ends)
    return " ".join(first.raw[: max(fitting, default=0)].split())


def tail(previous: Text, words: int) -> str:
    """Its last sentences, as many as fit."""
    start = len(previous.raw)
    for sentence in reversed(previous.sentences):
        if count_words(previous.raw[sentence.start :]) > words:
            break
        start = sentence.start
    return " ".join(previous.raw[start:].split())


def _is_short(passage: str) -> bool:
    return count_words(passage) <= PASSAGE_WORDS
