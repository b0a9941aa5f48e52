"""Find the plugins that are installed, by their entry points."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from redthread_core.errors import PluginError
from redthread_core.hooks import PROJECT
from redthread_core.plugins import Plugin, declared_by


def canonical(distribution: str) -> str:
    """A distribution's name as packaging tools compare it."""
    return re.sub(r"[-_.]+", "-", distribution).lower()


def discover(wanted: Callable[[str], bool] = lambda name: True) -> list[Plugin]:
    """Import the installed plugins that are wanted. One that cannot be imported is an error."""
    from importlib_metadata import entry_points

    by_distribution: dict[Any, list[Any]] = {}
    for entry in entry_points(group=PROJECT):
        by_distribution.setdefault(entry.dist, []).append(entry)
    plugins = []
    for distribution, entries in by_distribution.items():
        metadata = distribution.metadata
        name = canonical(metadata["Name"])
        if not wanted(name):
            continue
        try:
            modules = [entry.load() for entry in entries]
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"plugin {name} failed to import: {type(error).__name__}: {error}. "
                "Mend or uninstall it; redthread does not run with checks missing."
            ) from error
        packages = tuple(sorted({entry.module.partition(".")[0] for entry in entries}))
        plugins.append(declared_by(name, *modules, version=metadata["Version"], packages=packages))
    return sorted(plugins, key=lambda plugin: plugin.distribution)
