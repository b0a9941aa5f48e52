"""llama.cpp's server in a child process, so that redthread works with nothing else installed."""

from __future__ import annotations

import importlib.util

from redthread_core import Connection, ProviderError
from redthread_providers.embedded import store
from redthread_providers.embedded.engine import EmbeddedModel

STARTER = "Qwen/Qwen3-4B-GGUF"
FALLBACK_STARTER = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def connect(connection: Connection) -> EmbeddedModel:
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
    return EmbeddedModel(f"embedded:{name}", path, connection)
