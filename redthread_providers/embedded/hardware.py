"""What the engine can run on, and what a model needs of it."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

#: The share of main memory that a model may take, beside the system and other programs.
MEMORY_SHARE = 0.7
_SHAPE = (
    "context_length",
    "block_count",
    "embedding_length",
    "attention.head_count",
    "attention.head_count_kv",
    "attention.key_length",
)


def _devices() -> list[dict[str, Any]]:
    import xllamacpp

    return list(xllamacpp.get_device_info())


def _cards() -> list[dict[str, Any]]:
    return [device for device in _devices() if "GPU" in str(device["type"])]


def has_card() -> bool:
    """False for PyPI's build of the engine, except on a Mac, whatever card the machine has."""
    return bool(_cards())


def memory() -> int:
    """The bytes that the engine may take, where it will really run."""
    if cards := _cards():
        return sum(int(card["memory_total"]) for card in cards)
    return int(max(device["memory_total"] for device in _devices()) * MEMORY_SHARE)


def shape_of(path: Path, cache: Path) -> dict[str, int]:
    """A GGUF file's dimensions. Reading them takes seconds, so they are kept in `cache`."""
    with suppress(OSError, ValueError):
        return dict(json.loads(cache.read_bytes()))
    from gguf import GGUFReader

    try:
        fields = GGUFReader(path).fields
    except Exception:  # a newer or damaged file; the engine will say which
        return {}
    by_name = {name.partition(".")[2]: field for name, field in fields.items()}
    values = {name: by_name[name].contents() for name in _SHAPE if name in by_name}
    shape = {
        name: max(value) if isinstance(value, list) else value for name, value in values.items()
    }
    with suppress(OSError):
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_text(json.dumps(shape), "utf-8")
    return shape
