"""Which model to use, and connecting to it."""

from __future__ import annotations

import os

from attrs import frozen

from redthread.models.inventory import card_gigabytes, gigabytes_needed, list_installed
from redthread.models.retrying import with_retries
from redthread.monitor import Monitor
from redthread.phrasing import did_you_mean
from redthread_core import Connection, InputError, Model, Provider, ProviderError, UnreachableError
from redthread_core.registry import Registry

STARTER = "embedded:"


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
    local = [
        model for model in list_installed(registry, "ollama").models if not model.embedding_only
    ]
    # A cloud model is listed with no weights, and would send the text away unasked.
    local = [model for model in local if "cloud" not in model.name.rpartition(":")[2]]
    card = card_gigabytes() if local else None
    fitting = [model for model in local if not card or (gigabytes_needed(model, 8192) or 0) <= card]
    if fitting:
        largest = max(fitting, key=lambda model: model.size or 0)
        return Choice(f"ollama:{largest.name}", "the largest that the running Ollama has room for")
    return Choice(STARTER, "the starter, since no model was named")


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
    context: int = 8192,
    stall: float = 180,
    url: str = "",
) -> Model:
    provider, model = provider_of(name, registry)
    connection = Connection(model, url, context, stall, monitor.notice)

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
