"""Embeddings from a provider, cached by model and text."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from redthread.config.user import cache_folder
from redthread.models.choosing import provider_of
from redthread.models.retrying import with_retries
from redthread.monitor import Monitor
from redthread_core import Connection, InputError, ProviderError
from redthread_core.registry import Registry
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash


class Embedder:
    def __init__(self, name: str, registry: Registry, monitor: Monitor) -> None:
        provider, model = provider_of(name, registry)
        if provider.embed is None:
            raise InputError(f"the {provider.scheme} provider offers no embeddings.")
        self._name, self._embed, self._monitor = name, provider.embed, monitor
        self._connection = Connection(model, notify=monitor.notice)

    def __call__(self, texts: Sequence[str]) -> list[list[float]]:
        if missing := [text for text in dict.fromkeys(texts) if self._cached(text) is None]:
            vectors = with_retries(
                lambda: self._embed(self._connection, missing), False, self._monitor
            )
            if len(vectors) != len(missing) or not all(map(any, vectors)):
                raise ProviderError(
                    f"{self._name} gave no usable embeddings. Is it an embedding model?"
                )
            for text, vector in zip(missing, vectors, strict=True):
                write_atomically(self._path(text), json.dumps(list(vector)))
        return [self._cached(text) or [] for text in texts]

    def _path(self, text: str) -> Path:
        return cache_folder() / "embeddings" / f"{content_hash(repr((self._name, text)))[:32]}.json"

    def _cached(self, text: str) -> list[float] | None:
        try:
            return list(map(float, json.loads(self._path(text).read_bytes())))
        except (OSError, ValueError, TypeError):
            return None
