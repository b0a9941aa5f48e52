"""llama.cpp's server in a child process, so that redthread works with nothing else installed."""

from __future__ import annotations

import importlib.util
import tomllib
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from attrs import evolve

from redthread_core import Connection, ProviderError
from redthread_providers.embedded import hardware, store
from redthread_providers.embedded.engine import EmbeddedModel
from redthread_providers.openai import embeddings

EMBEDDING_CONTEXT = 2048


def connect(connection: Connection, for_embedding: bool = False) -> EmbeddedModel:
    """An empty name asks for the starter. A model that the user named is never swapped."""
    if not all(map(importlib.util.find_spec, ("xllamacpp", "gguf", "huggingface_hub"))):
        raise ProviderError(
            "the embedded engine is not installed. Install redthread with its `embedded` "
            "extra (pip install '.[embedded]' in a clone), or name another model with --model."
        )
    *preferred, last = [connection.name] if connection.name else starters()
    for name in preferred:
        try:
            path = store.obtain(name, connection.notify)
        except store.HubError as error:
            connection.notify(f"{error} Trying the next starter.")
        else:
            return EmbeddedModel(f"embedded:{name}", path, connection, for_embedding)
    path = store.obtain(last, connection.notify)
    return EmbeddedModel(f"embedded:{last}", path, connection, for_embedding)


def starters() -> list[str]:
    """The models that suit this machine, the best first."""
    table = tomllib.loads(Path(__file__).with_name("starters.toml").read_text("utf-8"))
    gigabytes, card = hardware.memory() / 2**30, hardware.has_card()
    return [
        starter["name"]
        for starter in table["starter"]
        if starter["gigabytes"] <= gigabytes and (card or not starter.get("needs_card"))
    ]


def embed(connection: Connection, texts: Sequence[str]) -> Sequence[Sequence[float]]:
    with closing(
        connect(evolve(connection, context=EMBEDDING_CONTEXT, most_context=0), True)
    ) as model:
        return embeddings(model.server, connection, texts)
