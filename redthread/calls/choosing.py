"""Which model to use, and connecting to it."""

from __future__ import annotations

import os
from collections.abc import Callable

from attrs import frozen

from redthread.run.toml_files import did_you_mean
from redthread_core import Connection, InputError, Model
from redthread_core.registry import Registry

STARTER = "embedded:"


@frozen
class Choice:
    name: str
    reason: str


def choose_writer(named: str | None, in_run: str = "") -> Choice:
    if named:
        return Choice(named, "named on the command line")
    if in_run:
        return Choice(in_run, "the run's setting")
    if from_environment := os.environ.get("REDTHREAD_MODEL", "").strip():
        return Choice(from_environment, "from REDTHREAD_MODEL")
    return Choice(STARTER, "the starter, since no model was named")


def connect(
    name: str,
    registry: Registry,
    notify: Callable[[str], None],
    context: int = 8192,
    stall: float = 180,
) -> Model:
    scheme, colon, model = name.partition(":")
    if not colon or scheme not in registry.providers:
        raise InputError(
            f"{name!r} names no provider. Write SCHEME:NAME, such as ollama:{name}; "
            f"for the scheme, {did_you_mean(scheme, sorted(registry.providers))}"
        )
    if not model and name != STARTER:
        raise InputError(f"{name!r} names no model. `redthread models` lists what is installed.")
    return registry.providers[scheme].connect(Connection(model, "", context, stall, notify))
