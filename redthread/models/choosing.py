"""Which model to use, and connecting to it."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from attrs import frozen

from redthread.models.inventory import gigabytes_needed, list_installed
from redthread.models.machine import GIGABYTE, model_gigabytes
from redthread.models.retrying import with_retries
from redthread.monitor import Monitor
from redthread.phrasing import did_you_mean
from redthread.resources import data
from redthread_core import (
    Connection,
    InputError,
    Installed,
    Model,
    Provider,
    ProviderError,
    UnreachableError,
)
from redthread_core.registry import Registry

STARTER = "embedded:"
#: The context to assume where nothing is known of a model.
USUAL_CONTEXT = 8192
#: Ample for a brief, a scene and the reasoning before it. More would only take memory.
AMPLE_CONTEXT = 32_768
#: At the usual four to five bits for each.
PARAMETERS_A_BYTE = 1.7


@frozen
class Choice:
    name: str
    reason: str


def choose_writer(named: str | None, registry: Registry, in_run: str = "") -> Choice:
    if named:
        return Choice(named, "as named")
    if in_run:
        return Choice(in_run, "the run's setting")
    if from_environment := os.environ.get("REDTHREAD_MODEL", "").strip():
        return Choice(from_environment, "from REDTHREAD_MODEL")
    if best := _best_local(list_installed(registry, "ollama").models):
        return Choice(f"ollama:{best.name}", "the largest general model of Ollama's that fits")
    return Choice(STARTER, "the starter, since no model was named")


def _best_local(models: Sequence[Installed]) -> Installed | None:
    """By its parameters, since a small model at full precision is a large file and no better."""
    unsuited = re.compile(data("models")["unsuited"], re.IGNORECASE | re.VERBOSE)
    # A remote model would send the text away unasked.
    suited = [m for m in models if not (m.embedding_only or m.remote or unsuited.search(m.name))]
    room = model_gigabytes() if suited else 0
    fitting = [m for m in suited if (gigabytes_needed(m, USUAL_CONTEXT) or 0) <= room]
    return max(
        fitting,
        key=lambda m: (m.parameters or (m.size or 0) * PARAMETERS_A_BYTE, m.size or 0),
        default=None,
    )


def provider_of(name: str, registry: Registry) -> tuple[Provider, str]:
    """The provider that `SCHEME:NAME` means, and its own name for the model."""
    scheme, colon, model = name.partition(":")
    if not colon or scheme not in registry.providers:
        raise InputError(
            f"{name!r} names no provider. Write SCHEME:NAME, such as ollama:{name}; "
            f"for the scheme, {did_you_mean(scheme, sorted(registry.providers))}"
        )
    if not model and name != STARTER:
        raise InputError(f"{name!r} names no model. `redthread models` lists what is installed.")
    return registry.providers[scheme], model


def connect(
    name: str,
    registry: Registry,
    monitor: Monitor,
    context: int = 0,
    stall: float = 180,
    url: str = "",
    most_context: int = AMPLE_CONTEXT,
) -> Model:
    """With no `context`, the model gets up to `most_context`, as it and the memory allow."""
    provider, model = provider_of(name, registry)
    connection = Connection(
        model,
        url,
        context or USUAL_CONTEXT,
        stall,
        monitor.notice,
        most_context=0 if context else most_context,
        memory=int(model_gigabytes() * GIGABYTE),
    )

    def attempt() -> Model:
        try:
            return provider.connect(connection)
        except UnreachableError as error:
            if "loading" in str(error).lower():
                raise
            raise ProviderError(
                str(error)
            ) from error  # do not wait for a server that never answered

    return with_retries(attempt, False, monitor)
