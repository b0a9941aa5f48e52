"""The user's own settings, which apply to every run and manuscript."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import field, frozen

from redthread.run import toml_files


@frozen
class Config:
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
