"""llama.cpp's server in a child process, so that redthread works with nothing else installed."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from contextlib import closing

from attrs import evolve

from redthread_core import Connection, ProviderError
from redthread_providers.embedded import store
from redthread_providers.embedded.engine import EmbeddedModel
from redthread_providers.openai import embeddings

EMBEDDING_CONTEXT = 2048
STARTER = "Qwen/Qwen3-4B-GGUF"
FALLBACK_STARTER = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def connect(connection: Connection, for_embedding: bool = False) -> EmbeddedModel:
    """An empty name asks for the starter. A model that the user named is never swapped."""
    if not all(map(importlib.util.find_spec, ("xllamacpp", "gguf", "huggingface_hub"))):
        raise ProviderError(
            "the embedded engine is not installed. Install redthread with its `embedded` "
            "extra (pip install '.[embedded]' in a clone), or name another model with --model."
        )
    name = connection.name or STARTER
    try:
        path = store.obtain(name, connection.notify)
    except store.HubError as error:
        if connection.name:
            raise
        name = FALLBACK_STARTER
        connection.notify(f"{error} Using the fallback starter, {name}.")
        path = store.obtain(name, connection.notify)
    return EmbeddedModel(f"embedded:{name}", path, connection, for_embedding)


def embed(connection: Connection, texts: Sequence[str]) -> Sequence[Sequence[float]]:
    with closing(connect(evolve(connection, context=EMBEDDING_CONTEXT), True)) as model:
        return embeddings(model.server, connection, texts)
