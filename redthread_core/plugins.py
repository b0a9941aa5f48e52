"""Collect what a plugin declares. This is the only module that talks to pluggy."""

from __future__ import annotations

import hashlib
import importlib.util
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pluggy
from attrs import frozen

from redthread_core import hooks
from redthread_core.declarations import Check, Reader, Rung
from redthread_core.errors import PluginError
from redthread_core.model import Provider

T = TypeVar("T")

#: The distribution that ships the core. Its plugins are part of every plugin set.
BUILT_IN = "redthread-fiction"


@frozen
class Plugin:
    """Everything that one distribution declares."""

    distribution: str
    version: str = "0"
    checks: tuple[Check, ...] = ()
    readers: tuple[Reader, ...] = ()
    rungs: tuple[Rung, ...] = ()
    providers: tuple[Provider, ...] = ()
    options_class: type | None = None
    options: Any = None
    #: The top-level packages or modules that its entry points name.
    packages: tuple[str, ...] = ()

    @property
    def validated(self) -> bool:
        """Whether every check brings cases. `plugins verify` shows whether they pass."""
        return all(check.cases for check in self.checks)

    @cached_property
    def files(self) -> tuple[Path, ...]:
        """Its code and data, wherever they are imported from, so editable installs count."""
        found: list[Path] = []
        for spec in filter(None, map(importlib.util.find_spec, self.packages)):
            for folder in spec.submodule_search_locations or ():
                found += [p for p in Path(folder).rglob("*") if "__pycache__" not in p.parts]
            if not spec.submodule_search_locations and spec.origin:
                found.append(Path(spec.origin))
        return tuple(sorted(path for path in found if path.is_file()))

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(f"{self.distribution} {self.version}".encode())
        for path in self.files:
            digest.update(path.name.encode() + b"\0" + path.read_bytes())
        return digest.hexdigest()[:16]


def declared_by(
    name: str, *modules: object, version: str = "0", packages: tuple[str, ...] = ()
) -> Plugin:
    """Collect declarations. Each plugin gets its own manager, so none can see another's."""
    manager = pluggy.PluginManager(hooks.PROJECT)
    manager.add_hookspecs(hooks)

    def call(hook: str) -> list[Any]:
        caller = getattr(manager.hook, hook)
        if any(impl.wrapper or impl.hookwrapper for impl in caller.get_hookimpls()):
            raise PluginError(f"{hook} is a hook wrapper; hooks may only declare")
        return list(reversed(caller()))

    def collect(hook: str, expected: type[T]) -> tuple[T, ...]:
        items = tuple(item for result in call(hook) for item in result)
        for item in items:
            if not isinstance(item, expected):
                raise PluginError(f"{hook} gave {item!r}, which is not a {expected.__name__}")
        return items

    try:
        for module in modules:
            manager.register(module)
            for attribute in dir(module):
                looks_like_hook = attribute.startswith("redthread_") and callable(
                    getattr(module, attribute)
                )
                if looks_like_hook and manager.parse_hookimpl_opts(module, attribute) is None:
                    raise PluginError(f"{attribute} lacks the @hookimpl decorator")
        manager.check_pending()
        return Plugin(
            name,
            version,
            collect("redthread_checks", Check),
            collect("redthread_readers", Reader),
            collect("redthread_repairs", Rung),
            collect("redthread_providers", Provider),
            options_class=next(iter(call("redthread_options")), None),
            packages=packages,
        )
    except (Exception, SystemExit) as error:
        raise PluginError(f"plugin {name} is refused: {error}") from error
