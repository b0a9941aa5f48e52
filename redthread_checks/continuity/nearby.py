"""The scenes just before this one, and the words that tie two passages in them together."""

from collections import Counter
from functools import lru_cache

from redthread_checks import lexicon
from redthread_checks.grams import content_words
from redthread_checks.readers.vouching import passage_at
from redthread_core import Scene, Span, Text, words_in

#: What was said more than this many words ago is too far off to be matched by its wording.
WORDS_BACK = 6000
#: So is what was said this many scenes ago, however short they are.
SCENES_BACK = 16
#: A word that the book uses no more often than this ties two passages to one subject.
RARE = 6
#: A word's rarity is judged from this many scenes on either side.
SCENES_ROUND = 100
#: A figure is described by the words within this many characters of it.
AROUND = 90


def recent_texts(scene: Scene) -> list[tuple[int, Text]]:
    """This scene and those just before it, numbered and in order. A flashback has none before."""
    found, words = [(scene.number, scene.text)], 0
    plan = scene.planned
    if plan and scene.spec.flashback:
        return found
    for number in range(scene.number - 1, max(0, scene.number - SCENES_BACK), -1):
        text = scene.past.texts[number - 1]
        if words > WORDS_BACK:
            break
        words += text.word_count
        if not (plan and plan.scenes[number - 1].flashback):
            found.append((number, text))
    return found[::-1]


def first_recent(scene: Scene) -> int:
    """The number of the earliest of `recent_texts`."""
    return recent_texts(scene)[0][0]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    word = lexicon.same(word.removesuffix("'s"))
    kindred: dict[str, str] = lexicon.table("continuity")["kindred"]
    return clipped(kindred.get(word, word))


def stems_in(words: str) -> set[str]:
    return set(map(stem, content_words(words_in(words))))


def clipped(word: str) -> str:
    """Cut so that inflections match."""
    return word.removesuffix("ing").removesuffix("ed").rstrip("se")[:7]


def _stem_counts(text: Text) -> Counter[str]:
    return Counter(map(stem, text.words))


def uses(scene: Scene, word_stem: str) -> int:
    texts = scene.book or (*scene.past.texts[-SCENES_ROUND:], scene.text)
    at = scene.number if scene.book else 0
    around = texts[max(0, at - SCENES_ROUND) : at + SCENES_ROUND + 1]
    return sum(text.derive(_stem_counts).get(word_stem, 0) for text in around)


def is_rare(scene: Scene, word_stem: str, leeway: int = 1) -> bool:
    return uses(scene, word_stem) <= RARE * leeway


def words_around(text: Text, span: Span) -> set[str]:
    """The stems near a span in its paragraph, other than numbers and the span's own."""
    passage = passage_at(text, span.start)
    near = text.raw[max(passage.start, span.start - AROUND) : min(passage.end, span.end + AROUND)]
    idle = lexicon.words("function") | lexicon.words("numbers") | lexicon.words("untelling")
    words = words_in(near)
    whole = words[
        span.start - AROUND > passage.start : len(words) - (span.end + AROUND < passage.end)
    ]
    return {stem(word) for word in whole if word not in idle and len(word) > 2} - set(
        map(stem, words_in(span.text))
    )


def ties(scene: Scene, one: set[str], other: set[str]) -> int:
    """How many rare words two passages share."""
    return sum(is_rare(scene, shared) for shared in one & other)
