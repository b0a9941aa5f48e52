"""Plan, write and check novels. What is exported here stays; the submodules may change.

The API for plugins is `redthread_core`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from redthread.api.manuscripts import bible, check, report, style, waive
    from redthread.api.project import Project
    from redthread.checking.focus import Focus
    from redthread.models.options import ModelOptions
    from redthread.monitor import Cancelled, Monitor
    from redthread_core.errors import RedthreadError

__all__ = [
    "Cancelled",
    "Focus",
    "ModelOptions",
    "Monitor",
    "Project",
    "RedthreadError",
    "bible",
    "check",
    "report",
    "style",
    "waive",
]

_HOMES = {
    "redthread.api.manuscripts": ("bible", "check", "report", "style", "waive"),
    "redthread.checking.focus": ("Focus",),
    "redthread.api.project": ("Project",),
    "redthread.models.options": ("ModelOptions",),
    "redthread.monitor": ("Cancelled", "Monitor"),
    "redthread_core.errors": ("RedthreadError",),
}


if not TYPE_CHECKING:  # a type checker would take every misspelt name for one of these

    def __getattr__(name: str) -> object:
        """Import on first use, so that each command loads only what it needs."""
        for module, names in _HOMES.items():
            if name in names:
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'redthread' has no attribute {name!r}")
