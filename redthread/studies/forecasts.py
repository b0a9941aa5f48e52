"""Can a model foresee the next scene better than it foresees a decoy?"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import log, sqrt
from pathlib import Path
from typing import Any

from attrs import frozen

from redthread.resources import prompt
from redthread.studies.intervals import Estimate, of_contests
from redthread_core import InputError, Model, Request, Text, words_in
from redthread_core.records import from_data, to_data
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

SCENES_SHOWN, CHARACTERS_SHOWN = 3, 800
#: A scene and its decoy are cut to the same length, at most this, since the longer would win.
WORDS_SCORED = 300
FEWEST_SCENES = 4
Vector = Mapping[Any, float]
Vectors = Callable[[Sequence[str]], Sequence[Vector]]


@frozen
class Forecast:
    scene: int
    model: str
    #: A hash of what the model was shown.
    shown: str
    prediction: str


@frozen
class Score:
    wins: int
    losses: int
    ties: int

    @property
    def rate(self) -> Estimate | None:
        return of_contests(self.wins, self.losses)


def scored_scenes(scenes: Sequence[Text], most: int) -> list[int]:
    """Evenly spaced scene numbers. The last scene has no later one to be its decoy."""
    if len(scenes) < FEWEST_SCENES:
        raise InputError(f"a forecast needs {FEWEST_SCENES} scenes, and this has {len(scenes)}.")
    numbers = range(2, len(scenes))
    return sorted({numbers[len(numbers) * step // most] for step in range(most)})


def context(scenes: Sequence[Text], number: int) -> str:
    earlier = scenes[max(0, number - 1 - SCENES_SHOWN) : number - 1]
    starts = (
        scene.sentence_at(max(0, len(scene.raw) - CHARACTERS_SHOWN)).start for scene in earlier
    )
    return "\n\n".join(
        s.raw[start:][-2 * CHARACTERS_SHOWN :] for s, start in zip(earlier, starts, strict=True)
    )


def load(path: Path, scenes: Sequence[Text]) -> dict[int, Forecast]:
    try:
        saved = from_data(json.loads(path.read_bytes()), list[Forecast]) if path.exists() else []
    except Exception:  # JSON and cattrs errors alike
        raise InputError(f"{path} is not a file of forecasts. Choose another --out.") from None
    for forecast in saved:
        if forecast.scene >= len(scenes) or forecast.shown != content_hash(
            context(scenes, forecast.scene)
        ):
            raise InputError(f"{path} holds forecasts for another text. Choose another --out.")
    return {forecast.scene: forecast for forecast in saved}


def predict(model: Model, scenes: Sequence[Text], number: int) -> Forecast:
    shown = context(scenes, number)
    request = Request(
        "forecast", prompt("study_forecast", so_far=shown), 110, temperature=0.7, seed=number
    )
    return Forecast(number, model.name, content_hash(shown), model.complete(request).text.strip())


def save(path: Path, forecasts: Mapping[int, Forecast]) -> None:
    write_atomically(path, json.dumps(to_data(list(forecasts.values())), indent=1))


def score(guesses: Mapping[int, str], scenes: Sequence[Text], vectors: Vectors) -> Score:
    """The decoy is the scene after next: as unseen as the true one, and as near as can be."""
    outcomes: Counter[int] = Counter()
    texts = []
    for number, guess in guesses.items():
        true, decoy = scenes[number - 1].raw.split(), scenes[number].raw.split()
        size = min(len(true), len(decoy), WORDS_SCORED)
        texts += [
            " ".join(words) for words in (guess.split()[-WORDS_SCORED:], true[:size], decoy[:size])
        ]
    found = vectors(texts)
    for at in range(0, len(found), 3):
        ours, *theirs = found[at : at + 3]
        near, far = (_cosine(ours, vector) for vector in theirs)
        outcomes[(near > far) - (near < far)] += 1
    return Score(outcomes[1], outcomes[-1], outcomes[0])


def by_words(scenes: Sequence[Text]) -> Vectors:
    """Words weigh by their rarity in this book, so the cast and the grammar count for little."""
    spread = Counter(word for scene in scenes for word in scene.vocabulary)
    weights = {word: log(len(scenes) / count) for word, count in spread.items()}
    return lambda texts: [
        {word: weights.get(word, 0.0) for word in words_in(text)} for text in texts
    ]


def _cosine(one: Vector, other: Vector) -> float:
    lengths = sqrt(sum(x * x for x in one.values()) * sum(x * x for x in other.values()))
    return sum(x * other.get(key, 0.0) for key, x in one.items()) / lengths if lengths else 0.0
