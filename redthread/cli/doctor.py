from __future__ import annotations

import importlib.util
from collections.abc import Iterator
from contextlib import closing

import click

from redthread.calls.choosing import choose_writer, connect
from redthread.calls.inventory import crowding, shelf
from redthread.calls.options import ModelOptions
from redthread.cli.options import json_option, model_options
from redthread.cli.output import counted, log, say_json, say_table
from redthread.plugin_sets import load_registry
from redthread_core import Request
from redthread_core.errors import RedthreadError
from redthread_core.registry import Registry

#: Room for a brief and a scene of the usual size.
ENOUGH_CONTEXT = 4096
Row = tuple[str, str, str]


def _examine(models: ModelOptions) -> Iterator[Row]:
    try:
        registry = load_registry()
    except RedthreadError as error:
        yield "problem", "plugins", str(error)
        return
    for plugin in registry.plugins:
        state = "ok" if plugin.validated else "warning"
        yield (
            state,
            "plugins",
            f"{plugin.distribution} "
            f"{plugin.version}{'' if plugin.validated else ' is unvalidated'}",
        )
    engine = importlib.util.find_spec("xllamacpp")
    yield (
        ("ok", "embedded", "the engine is installed")
        if engine
        else ("note", "embedded", "the extra is not installed")
    )
    choice = choose_writer(models.model, registry)
    names = list(dict.fromkeys(filter(None, (choice.name, models.critic))))
    for name in names:
        yield from _model(name, registry, choice.reason if name == choice.name else "the critic")
    for found in (shelf(registry, scheme) for scheme in registry.providers):
        if found.problem or found.models:
            yield (
                "note" if found.problem else "ok",
                found.scheme,
                found.problem or counted(len(found.models), "model"),
            )
        for model in found.models:
            if model.on_gpu is not None and 0 < model.on_gpu < 1:
                spill = f"{1 - model.on_gpu:.0%} of it has spilled from the GPU to the CPU"
                yield "warning", model.name, f"{spill}; use a smaller model or less context"
    if warning := crowding(registry, names, 8192):
        yield "warning", "card", warning.removeprefix("warning: ")


def _model(name: str, registry: Registry, reason: str) -> Iterator[Row]:
    if name == "embedded:":
        yield "note", "model", "none is named, so the first book will download the starter"
        return
    try:
        with closing(connect(name, registry, log)) as model:
            model.complete(Request("doctor", "Hello.", 16))
    except RedthreadError as error:
        yield "problem", name, str(error)
        return
    context = model.capabilities.context
    yield "ok", name, f"answers ({reason})"
    if context < ENOUGH_CONTEXT:
        yield "problem", name, f"has {context} tokens of context; give it {ENOUGH_CONTEXT} or more"
    else:
        yield "ok", name, f"has {context:,} tokens of context"


@click.command()
@model_options
@json_option
def command(models: ModelOptions, as_json: bool) -> int:
    """Check the plugins, the servers, the model's context size and GPU spill."""
    rows = list(_examine(models))
    if as_json:
        say_json(
            {
                "checks": [
                    dict(zip(("status", "subject", "detail"), row, strict=True)) for row in rows
                ]
            }
        )
    else:
        say_table(rows)
    return int(any(state == "problem" for state, _, _ in rows))
