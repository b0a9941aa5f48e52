"""The hooks. They only declare; the core does the calling."""

from collections.abc import Iterable

import pluggy

from redthread_core.declarations import Check, Reader, Rung
from redthread_core.errors import PluginError
from redthread_core.model import Provider

PROJECT = "redthread"

#: Rises when the plugin API gains something. Nothing is ever taken away.
API_VERSION = 5

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


def require_api(version: int) -> None:
    """Call at import, to stop with a clear message under a redthread that is too old."""
    if version > API_VERSION:
        raise PluginError(
            f"it needs plugin API {version}, and this redthread has {API_VERSION}; "
            "upgrade redthread-fiction"
        )


@hookspec
def redthread_checks() -> Iterable[Check]:
    """The plugin's checks."""
    return ()


@hookspec
def redthread_readers() -> Iterable[Reader]:
    """The plugin's fact readers."""
    return ()


@hookspec
def redthread_repairs() -> Iterable[Rung]:
    """The plugin's rungs."""
    return ()


@hookspec
def redthread_providers() -> Iterable[Provider]:
    """The plugin's providers."""
    return ()


@hookspec
def redthread_options() -> type | None:
    """An attrs class or dataclass that describes the plugin's settings."""
