"""The built-in providers. Each is imported on first use, so other commands start quickly."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from redthread_core import Provider, hookimpl


def _lazy(module: str, function: str) -> Callable[..., Any]:
    return lambda *arguments: getattr(import_module(f"{__name__}.{module}"), function)(*arguments)


@hookimpl
def redthread_providers() -> list[Provider]:
    return [
        Provider(
            "embedded",
            _lazy("embedded", "connect"),
            _lazy("embedded.store", "installed"),
            _lazy("embedded", "embed"),
        ),
        Provider(
            "ollama",
            _lazy("ollama", "connect"),
            _lazy("ollama", "installed"),
            _lazy("ollama", "embed"),
        ),
        Provider("anthropic", _lazy("anthropic", "connect")),
        Provider(
            "openai",
            _lazy("openai", "connect"),
            _lazy("openai", "installed"),
            _lazy("openai", "embed"),
        ),
    ]
