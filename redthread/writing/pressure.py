"""Press the sampler away from the likeliest words, as hard as this book needs and no harder.

A repetition penalty sees one scene, but a model's habits show over a whole book. So each scene's
share of already used phrases is set against what novelists allow at that length.
"""

from __future__ import annotations

from redthread.resources import data
from redthread_core import Scene, Text
from redthread_core.book import Book


def four_grams(text: Text) -> tuple[int, ...]:
    words = text.words
    return tuple(map(hash, zip(words, words[1:], words[2:], words[3:], strict=False)))


def pressure_for(book: Book, scene: Scene) -> float:
    """From 0 to 1. It moves from where the previous scene had it, by how that scene came out."""
    previous, rules = book.commit_at(scene.number - 1), data("sampler")["pressure"]
    if previous is None or not scene.language.startswith("en"):
        return 0.0
    before = float(previous.provenance.get("pressure", 0))
    grams = book.text(previous).derive(four_grams)
    if previous.edited or not grams:
        return before  # the author's words say nothing about the model
    memory = scene.past.memory(four_grams)
    fresh = sum(memory.scenes(gram)[0] == scene.number - 1 for gram in set(grams))
    allowed = rules["repeats_allowed"] * (scene.past.words / 10_000) ** rules["growth"]
    excess = (1 - fresh / len(grams)) / allowed - 1
    return round(min(1.0, max(0.0, before + float(rules["gain"] * min(1, excess)))), 2)
