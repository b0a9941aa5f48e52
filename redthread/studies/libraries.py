"""scipy and matplotlib are heavy, so they are an extra, and are imported late."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from redthread_core import InputError


def library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise InputError(
            f"this study needs {name.partition('.')[0]}. Install redthread with its `studies` "
            "extra: pip install '.[studies]' in a clone."
        ) from None
