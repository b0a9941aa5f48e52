"""Arguments that several commands share."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
from attrs import evolve

from redthread.models.options import ModelOptions
from redthread_core import InputError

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


encoding_option = click.option(
    "--encoding", metavar="NAME", help="The text files' encoding, such as cp1252; else guessed."
)
reading_options = stacked(
    encoding_option,
    click.option(
        "--headings",
        metavar="EXAMPLE",
        multiple=True,
        help='What chapter headings look like, with # for a number and * for any text: "Day #: *".',
    ),
)


def text_or_file(argument: str, what: str) -> str | Path:
    if os.path.isfile(argument):
        return Path(argument)
    if os.path.isdir(argument) or re.fullmatch(r"\S+\.(txt|md|docx|odt|rtf)", argument):
        raise InputError(f"there is no file {argument}. Give a file, or the {what} in quotes.")
    return argument


def model_options(function: Command) -> Command:
    """Add the options that choose models, and pass them on as `models`."""

    @model_options_for_servers
    @wraps(function)
    def with_one_server(endpoints: tuple[str, ...], models: ModelOptions, **arguments: Any) -> Any:
        if len(endpoints) > 1:
            raise InputError("only `replicate` takes more than one --endpoint.")
        return function(models=evolve(models, endpoint="".join(endpoints)), **arguments)

    return with_one_server


def model_options_for_servers(function: Command) -> Command:
    """The same, but pass on every --endpoint, as `endpoints`."""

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
        click.option(
            "--endpoint", "endpoints", metavar="URL", multiple=True, help="Where --model is served."
        ),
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
        take = arguments.pop
        models = ModelOptions(
            one_of(take("model"), take("local"), "--model and --local"),
            one_of(take("critic"), take("local_critic"), "--critic and --local-critic"),
            accept_plugins=take("accept_plugins"),
            max_tokens=take("max_tokens"),
            max_cost=take("max_cost"),
            max_minutes=take("max_minutes"),
        )
        return function(models=models, **arguments)

    return with_models


reader_options = stacked(
    click.option("--no-model", is_flag=True, help="Read with code alone, not the run's model."),
    model_options,
)
