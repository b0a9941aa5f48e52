"""The user's own settings, which apply to every run and manuscript."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import field, frozen
from attrs.validators import ge

from redthread.config import toml_files
from redthread_core import Reply

#: What Anthropic charges to write a prompt to its cache, as a multiple of the input price.
CACHE_WRITE = 1.25


@frozen
class Price:
    """For a million tokens, in whatever currency the user thinks in."""

    input: float = field(validator=ge(0))
    output: float = field(validator=ge(0))
    cached: float | None = None
    cache_write: float | None = None

    def of(self, reply: Reply) -> float:
        cached = self.input if self.cached is None else self.cached
        write = CACHE_WRITE * self.input if self.cache_write is None else self.cache_write
        fresh = reply.prompt_tokens - reply.cached_tokens - reply.cache_write_tokens
        prompt = (
            fresh * self.input + reply.cached_tokens * cached + reply.cache_write_tokens * write
        )
        return (prompt + reply.output_tokens * self.output) / 1e6


@frozen
class Config:
    #: The gigabytes that a local model may take: the card's, or a share of main memory.
    vram: float | None = None
    #: Shell commands. They are not a run's settings, since a run may come from somebody else.
    on_finish: str = ""
    on_hold: str = ""
    #: By `scheme:name`.
    prices: Mapping[str, Price] = field(factory=dict, hash=False)
    #: For each plugin, its options.
    options: Mapping[str, Mapping[str, Any]] = field(factory=dict, hash=False)


def config_path() -> Path:
    if named := os.environ.get("REDTHREAD_CONFIG"):
        return Path(named)
    from platformdirs import user_config_path

    return user_config_path("redthread") / "config.toml"


def read_config() -> Config:
    return toml_files.load(config_path(), Config) if config_path().exists() else Config()


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("REDTHREAD_CACHE") or user_cache_path("redthread"))
