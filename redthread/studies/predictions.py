"""A claim and its threshold, saved before the study that will test it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from attrs import asdict, evolve, frozen

from redthread.decoding import read_text
from redthread.phrasing import did_you_mean
from redthread.resources import data
from redthread.studies.panel import panel
from redthread_core import InputError
from redthread_core.records import from_data
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash


@frozen
class Prediction:
    claim: str
    study: str
    figure: str
    side: Literal["above", "below"]
    threshold: float
    saved: str = ""
    #: Shows up a threshold that was moved afterwards.
    seal: str = ""

    def sealed(self) -> Prediction:
        return evolve(self, seal=content_hash(repr(evolve(self, seal="")))[:16])

    def outcome(self, figures: Mapping[str, float | None], made: float | None) -> dict[str, Any]:
        """`made` is when the oldest of the study's data came to be."""
        value = figures.get(self.figure)
        met = value is not None and (
            value > self.threshold if self.side == "above" else value < self.threshold
        )
        return {
            **asdict(self),
            "value": value,
            "outcome": "undecided" if value is None else "held" if met else "failed",
            "saved_after_the_data": made is not None
            and datetime.fromisoformat(self.saved).timestamp() > made,
        }


def save(prediction: Prediction, path: Path) -> None:
    figures = {**data("studies")["figures"], "measures": list(panel())}
    if prediction.study not in figures:
        raise InputError(
            f"there is no study {prediction.study!r}; {did_you_mean(prediction.study, figures)}"
        )
    if prediction.figure not in (known := figures[prediction.study]):
        raise InputError(
            f"{prediction.study} has no figure {prediction.figure!r}; "
            f"{did_you_mean(prediction.figure, known)}"
        )
    if path.exists():
        raise InputError(f"{path} exists, and a prediction is never replaced. Choose another name.")
    dated = evolve(prediction, saved=datetime.now(UTC).isoformat(timespec="seconds"))
    write_atomically(path, json.dumps(asdict(dated.sealed()), indent=1) + "\n")


def load(path: Path, study: str) -> Prediction:
    source = read_text(path)
    try:
        prediction = from_data(json.loads(source), Prediction)
    except Exception:  # JSON and cattrs errors alike
        raise InputError(f"{path} is not a prediction. `redthread predict` makes one.") from None
    if prediction != prediction.sealed():
        raise InputError(f"{path} was changed after it was saved. Save a new prediction.")
    if prediction.study != study:
        raise InputError(f"{path} is a prediction about `{prediction.study}`, not `{study}`.")
    return prediction
