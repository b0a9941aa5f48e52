"""Check that the plugins load and the models answer."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator
from contextlib import closing
from typing import Literal, NamedTuple

from redthread.models.call_log import CallLog
from redthread.models.choosing import STARTER, USUAL_CONTEXT, choose_writer, connect
from redthread.models.inventory import crowding, list_installed
from redthread.models.metered import GREETING, MeteredModel
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.phrasing import counted
from redthread.resources import prompt
from redthread.store.plugin_sets import load_registry
from redthread_core import Request
from redthread_core.errors import RedthreadError
from redthread_core.registry import Registry

#: Room for a brief and a scene of the usual size.
ENOUGH_CONTEXT = 4096
REPLY_TOKENS = 64


class Diagnosis(NamedTuple):
    status: Literal["ok", "note", "warning", "problem"]
    subject: str
    detail: str


def diagnose(options: ModelOptions, monitor: Monitor) -> list[Diagnosis]:
    try:
        registry = load_registry()
    except RedthreadError as error:
        return [Diagnosis("problem", "plugins", str(error))]
    found = list(_installation(registry))
    choice = choose_writer(options.model, registry)
    names = list(dict.fromkeys(filter(None, (choice.name, options.critic))))
    for name in names:
        reason, url = (
            (choice.reason, options.endpoint) if name == choice.name else ("the critic", "")
        )
        found += _model(name, reason, url, registry, monitor)
    found += _providers(registry)
    if warning := crowding(registry, names, USUAL_CONTEXT):
        found.append(Diagnosis("warning", "card", warning.removeprefix("warning: ")))
    return found


def _installation(registry: Registry) -> Iterator[Diagnosis]:
    for plugin in registry.plugins:
        name = f"{plugin.distribution} {plugin.version}"
        if plugin.validated:
            yield Diagnosis("ok", "plugins", name)
        else:
            yield Diagnosis("warning", "plugins", f"{name} is unvalidated")
    if importlib.util.find_spec("xllamacpp"):
        yield Diagnosis("ok", "embedded", "the engine is installed")
    else:
        yield Diagnosis("note", "embedded", "the extra is not installed")


def _providers(registry: Registry) -> Iterator[Diagnosis]:
    for listing in (list_installed(registry, scheme) for scheme in registry.providers):
        if listing.problem:
            yield Diagnosis("note", listing.scheme, listing.problem)
        elif listing.models:
            yield Diagnosis("ok", listing.scheme, counted(len(listing.models), "model"))
        for model in listing.models:
            if model.on_gpu is not None and 0 < model.on_gpu < 1:
                spill = f"{1 - model.on_gpu:.0%} of it has spilled from the GPU to the CPU"
                yield Diagnosis(
                    "warning", model.name, f"{spill}; use a smaller model or less context"
                )


def _model(
    name: str, reason: str, url: str, registry: Registry, monitor: Monitor
) -> Iterator[Diagnosis]:
    if name == STARTER:
        yield Diagnosis(
            "note", "model", "none is named, so the first book will download the starter"
        )
        return
    try:
        inner = connect(name, registry, monitor, url=url)
        with closing(MeteredModel(inner, CallLog(), monitor)) as model:
            reply = model.complete(Request(GREETING, prompt("greeting"), REPLY_TOKENS))
    except RedthreadError as error:
        yield Diagnosis("problem", name, str(error))
        return
    if not reply.text.strip():
        yield Diagnosis("problem", name, "gives an empty reply; see the server's log")
        return
    context = model.capabilities.context
    yield Diagnosis("ok", name, f"answers ({reason})")
    if reply.reasoning_tokens:
        yield Diagnosis("note", name, "reasons before it answers, which takes time and tokens")
    if context < ENOUGH_CONTEXT:
        detail = f"has {context} tokens of context; give it {ENOUGH_CONTEXT} or more"
        yield Diagnosis("problem", name, detail)
    else:
        yield Diagnosis("ok", name, f"has {context:,} tokens of context")
