"""Print a study's result, with the prediction that was made about it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

import click
from attrs import frozen

from redthread.cli.options import PATH, Command, json_option
from redthread.cli.output import say, say_json
from redthread.studies import predictions
from redthread.studies.intervals import figure


@frozen
class Result:
    data: Mapping[str, Any]
    lines: Iterable[str]
    #: What a prediction may be about. None where the study could not say.
    figures: Mapping[str, float | None]
    #: When the oldest of its data came to be, where that matters.
    made: float | None = None
    code: int = 0


def study(name: str) -> Callable[[Callable[..., Result]], Command]:
    """Give a command --json and --prediction. The prediction is read before any work is done."""

    def decorate(function: Callable[..., Result]) -> Command:
        @click.option("--prediction", "saved", type=PATH, metavar="FILE", help="From `predict`.")
        @json_option
        @wraps(function)
        def reported(saved: Path | None, as_json: bool, **arguments: Any) -> int:
            prediction = predictions.load(saved, name) if saved else None
            result = function(**arguments)
            outcome = prediction.outcome(result.figures, result.made) if prediction else None
            if as_json:
                say_json({**result.data, "prediction": outcome})
            else:
                say("\n".join((*result.lines, *(_told(outcome) if outcome else ()))))
            return result.code

        return reported

    return decorate


def _told(outcome: Mapping[str, Any]) -> Iterable[str]:
    late = ", after the data existed" * outcome["saved_after_the_data"]
    found = (
        "the study gives no result for it"
        if outcome["value"] is None
        else f"it is {figure(outcome['value'])}"
    )
    yield f"\nPrediction, saved {outcome['saved']}{late}: {outcome['claim']}"
    claimed = "{figure} was to be {side} {threshold:g}".format_map(outcome)
    yield f"  {outcome['outcome'].upper()}: {claimed}, and {found}."
