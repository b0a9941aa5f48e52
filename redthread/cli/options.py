"""Arguments that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

Command = Callable[..., Any]

PATH = click.Path(path_type=Path)
run_argument = click.argument("folder", metavar="RUN", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
scene_option = click.option("--scene", "number", type=int, required=True, help="Counted from 1.")
drafts_option = click.option(
    "--drafts", type=click.IntRange(1, 20), metavar="N", help="Write N drafts and keep the best."
)


def stacked(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(function: Command) -> Command:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def model_options(function: Command) -> Command:
    """Add the options that choose models, and pass them on as `models`."""

    def one_of(named: str | None, local: str | None, flags: str) -> str | None:
        if named and local:
            raise click.UsageError(f"give only one of {flags}.")
        return f"ollama:{local}" if local else named

    @stacked(
        click.option(
            "--model",
            metavar="SCHEME:NAME",
            help="The writer: embedded:, ollama:, openai: or anthropic:, then its name.",
        ),
        click.option(
            "--critic", metavar="SCHEME:NAME", help="The reader; the writer if not given."
        ),
        click.option("--local", metavar="NAME", help="Short for --model ollama:NAME."),
        click.option("--local-critic", metavar="NAME", help="Short for --critic ollama:NAME."),
        click.option("--endpoint", metavar="URL", multiple=True, help="Where --model is served."),
        click.option("--accept-plugins", is_flag=True, help="Go on although a plugin has changed."),
        click.option("--max-tokens", type=click.IntRange(0), help="A cap on the run's tokens."),
        click.option(
            "--max-cost", type=click.FloatRange(0), help="A cap on the run's cost, by your prices."
        ),
        click.option(
            "--max-minutes", type=click.FloatRange(0), help="A cap on this command's time."
        ),
    )
    @wraps(function)
    def with_models(**arguments: Any) -> Any:
        from redthread.calls.options import Caps, ModelOptions

        take = arguments.pop
        models = ModelOptions(
            one_of(take("model"), take("local"), "--model and --local"),
            one_of(take("critic"), take("local_critic"), "--critic and --local-critic"),
            take("accept_plugins"),
            Caps(take("max_tokens"), take("max_minutes"), take("max_cost")),
            take("endpoint"),
        )
        return function(models=models, **arguments)

    return with_models


def reader_options(function: Command) -> Command:
    """For commands that only read text. `models` is None where no model is to be used."""

    @click.option("--no-model", is_flag=True, help="Read with code alone, not the run's model.")
    @model_options
    @wraps(function)
    def with_reader(no_model: bool, models: object, **arguments: Any) -> Any:
        return function(models=None if no_model else models, **arguments)

    return with_reader
