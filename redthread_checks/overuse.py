"""A running budget for every phrase, gesture and opener, set from what novelists do."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from redthread_checks import lexicon, meant
from redthread_checks.cues import places
from redthread_checks.grams import content_words, five_grams, merged, trigrams
from redthread_checks.narration import narrated
from redthread_checks.tells.gestures import gestures
from redthread_core import Finding, Kind, Scene, Scope, Severity, Story, Text, check, words_in

#: A budget is `FREE` uses, and then the heaviest human rate times this.
SLACK = 1.3


class Allowance(NamedTuple):
    free: int
    #: Uses in 10,000 words, for whatever the table of human rates does not list.
    rate: float


PHRASE = Allowance(4, 2.0)
REFRAIN = Allowance(2, 0.6)
GESTURE = Allowance(4, 2.0)
OPENER = Allowance(5, 5.0)


def _overused(kind_id: str, what: str) -> Kind:
    return Kind(
        kind_id,
        Severity.MINOR,
        Scope.SENTENCE,
        what=f"{what} has been used more often, for the words so far, than novelists use it.",
        why="A book's own tics show only across chapters, and no fixed list can foresee them.",
        false_alarm="A motif, or a character's catchphrase.",
        tags=("worn", "tic", "repetition"),
        best_effort=True,
    )


OVERUSED_PHRASE = _overused("overused_phrase", "A phrase of three or five common words")
OVERUSED_GESTURE = _overused("overused_gesture", "A gesture")
OVERUSED_OPENER = _overused("overused_opener", "A sentence's first two words")


@cache
def _human_rates(name: str) -> dict[str, float]:
    return {
        key: float(rate) for key, _, rate in (line.rpartition(" ") for line in lexicon.lines(name))
    }


@lru_cache(maxsize=4)
def _story_words(story: Story) -> frozenset[str]:
    about = [
        story.premise,
        story.title,
        story.setting,
        *story.rules,
        *(t.name for t in story.threads),
    ]
    return frozenset(words_in(" ".join([*about, *(character.role for character in story.cast)])))


def _exempt(words: Sequence[str], scene: Scene) -> bool:
    """Names, and the words that this story cannot do without."""
    if not scene.names.isdisjoint(words) or not lexicon.common_words().issuperset(words):
        return True
    content = content_words(words)
    return bool(scene.planned and content) and _story_words(scene.story).issuperset(content)


class Excess(NamedTuple):
    #: The index of the use, among the digest's keys.
    at: int
    use: int
    human_rate: float


def _over_budget(
    scene: Scene,
    digest: Callable[[Text], tuple[Hashable, ...]],
    allowance: Allowance,
    rate_of: Callable[[int], float | None],
) -> Iterator[Excess]:
    """`rate_of` gives the human rate for the key at an index, or None if it is exempt."""
    keys, memory = scene.text.derive(digest), scene.past.memory(digest)
    tens_of_thousands = (scene.past.words + scene.text.word_count) / 10_000
    least = allowance.free + allowance.rate * SLACK * tens_of_thousands
    here = Counter(keys)
    repeated = [key for key, count in here.items() if count > 1] if len(here) < len(keys) else []
    before = memory.counts(here.keys(), at_least=int(least)) | memory.counts(repeated)
    suspects = {key for key in (*before, *repeated) if here[key] + before.get(key, 0) > least}
    for at in places(keys, suspects) if suspects else ():
        use = before[keys[at]] = before.get(keys[at], 0) + 1
        rate = rate_of(at) if use > least else None
        if (
            rate is not None
            and use > allowance.free + max(rate, allowance.rate) * SLACK * tens_of_thousands
        ):
            yield Excess(at, use, max(rate, allowance.rate))


def _message(words: str, excess: Excess, scene: Scene) -> str:
    so_far = scene.past.words + scene.text.word_count
    return (
        f"{words!r}: {excess.use} uses so far, in {so_far:,} words; "
        f"novelists use it up to {excess.human_rate:g} times in 10,000."
    )


@check(
    OVERUSED_PHRASE,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("overuse.phrase_budget"),
    streams=True,
)
def phrase_budget(scene: Scene) -> Iterator[Finding]:
    text, covered = scene.text, set[int]()
    for size, digest, allowance in ((5, five_grams, REFRAIN), (3, trigrams, PHRASE)):

        def rate_of(at: int, size: int = size) -> float | None:
            words = text.words[at : at + size]
            if at in covered or at + size - 1 in covered or _exempt(words, scene):
                return None
            return _human_rates("phrase_rates").get(pronoun_blind(" ".join(words)), 0.0)

        over = {excess.at: excess for excess in _over_budget(scene, digest, allowance, rate_of)}
        for first, count in merged(over, size):
            covered.update(range(first, first + count))
            run = [over[at] for at in range(first, first + count) if at in over]
            worst = max(run, key=lambda excess: excess.use)
            as_bad = [excess.at for excess in run if excess.use == worst.use]
            start, length = merged(as_bad, size)[0]
            phrase, span = (
                " ".join(text.words[start : start + length]),
                text.word_span(start, length),
            )
            in_one_sentence = span.end <= text.sentence_at(span.start).end
            if in_one_sentence and not meant.is_quoted_back(scene, span, worst.use):
                yield Finding(
                    "overused_phrase",
                    span,
                    _message(phrase, worst, scene),
                    about=phrase,
                    usual=worst.human_rate,
                )


def gesture_keys(text: Text) -> tuple[str, ...]:
    return tuple(gesture.key for gesture in text.derive(gestures))


@check(
    OVERUSED_GESTURE,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("overuse.gesture_budget"),
    streams=True,
)
def gesture_budget(scene: Scene) -> Iterator[Finding]:
    found, rates = scene.text.derive(gestures), _human_rates("gesture_rates")
    for excess in _over_budget(
        scene, gesture_keys, GESTURE, lambda at: rates.get(found[at].key, 0.0)
    ):
        gesture = found[excess.at]
        message = _message(gesture.words, excess, scene)
        yield Finding(
            "overused_gesture",
            gesture.sentence,
            message,
            about=gesture.words,
            usual=excess.human_rate,
        )


def openers(text: Text) -> tuple[str, ...]:
    """One for each sentence; empty where the sentence opens in speech."""
    return tuple("" if "░" in s.text[:12] else " ".join(s.words[:2]) for s in text.derive(narrated))


@check(
    OVERUSED_OPENER,
    languages=lexicon.ENGLISH,
    cases=lexicon.cases("overuse.opener_budget"),
    streams=True,
)
def opener_budget(scene: Scene) -> Iterator[Finding]:
    found, rates = scene.text.derive(openers), _human_rates("opener_rates")

    def rate_of(at: int) -> float | None:
        words = found[at].split()
        return (
            None
            if len(words) < 2 or _exempt(words, scene)
            else rates.get(pronoun_blind(found[at]), 0.0)
        )

    for excess in _over_budget(scene, openers, OPENER, rate_of):
        opener = found[excess.at].capitalize()
        span = scene.text.sentences[excess.at]
        yield Finding(
            "overused_opener",
            span,
            _message(opener, excess, scene),
            about=opener,
            usual=excess.human_rate,
        )


def pronoun_blind(phrase: str) -> str:
    """A book about a woman says "she had" as often as one about a man says "he had"."""
    same: dict[str, str] = lexicon.table("tells")["pronouns"]
    return " ".join(same.get(word, word) for word in phrase.split())
