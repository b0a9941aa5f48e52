"""Guess a text's language, so that English-only checks can stand aside."""

from collections import Counter
from collections.abc import Sequence

from redthread.resources import data
from redthread_core import Text, words_in

UNDETERMINED = "und"
SAMPLE_CHARACTERS = 20_000


def guess_language(text: str) -> str:
    """English unless there is evidence of something else."""
    words = Counter(words_in(text[:SAMPLE_CHARACTERS]))
    scores = {
        code: sum(words[marker] for marker in markers.split())
        for code, markers in data("languages")["markers"].items()
    }
    best: str = max(scores, key=lambda code: scores[code])
    if best != "en" and scores[best] >= max(3, 1.5 * scores["en"], 0.08 * words.total()):
        return best
    latin = sum(count for word, count in words.items() if word[0] < "\u0250")
    unfamiliar = words.total() >= 60 and scores["en"] < 0.04 * words.total()
    return UNDETERMINED if unfamiliar or latin < words.total() / 2 else "en"


def language_of_book(scenes: Sequence[Text]) -> str:
    return guess_language(" ".join(scene.raw[:2000] for scene in scenes[:10]))
