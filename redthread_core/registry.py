"""The plugins in force, held to the rule that a plugin may only add."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property

from redthread_core.declarations import Check, Reader, Rung
from redthread_core.errors import PluginError
from redthread_core.fact_views import reader_sets
from redthread_core.findings import Kind, Scope, Severity
from redthread_core.plugins import BUILT_IN, Plugin
from redthread_core.text import content_hash

_ID = re.compile(r"[a-z][a-z0-9_]*")


class Registry:
    def __init__(self, plugins: Iterable[Plugin]) -> None:
        self.plugins = tuple(plugins)
        self._owners: dict[tuple[str, str], Plugin] = {}
        # The built-ins claim first, so that a clash is laid at the newcomer's door.
        for plugin in sorted(self.plugins, key=lambda plugin: plugin.distribution != BUILT_IN):
            self._claim_ids(plugin)
        self.checks = tuple(check for plugin in self.plugins for check in plugin.checks)
        self.readers = tuple(reader for plugin in self.plugins for reader in plugin.readers)
        self.providers = {p.scheme: p for plugin in self.plugins for p in plugin.providers}
        self.kinds = {kind.id: kind for check in self.checks for kind in check.kinds}
        rungs = (rung for plugin in self.plugins for rung in plugin.rungs)
        self.rungs = tuple(sorted(rungs, key=lambda rung: (rung.cost, rung.id)))
        self._reader_sets = {p.distribution: reader_sets(p, self.plugins) for p in self.plugins}
        for check in self.checks:
            self._vet(check)

    def owner(self, declared: Check | Reader | Rung) -> Plugin:
        return self._owners["rung" if isinstance(declared, Rung) else "check", declared.id]

    def reader_sets(self, declared: Check | Reader) -> tuple[frozenset[str], ...]:
        return self._reader_sets[self.owner(declared).distribution]

    def covering(self, kind: Kind) -> tuple[Rung, ...]:
        """The rungs that count as a kind's repair, cheapest first."""
        return tuple(rung for rung in self.rungs if rung.covers(kind))

    def only(self, wanted: Callable[[Rung], bool]) -> Registry:
        """The same checks with fewer rungs. Fewer repairs cannot weaken a verdict."""
        fewer = copy(self)
        fewer.rungs = tuple(filter(wanted, self.rungs))
        return fewer

    @cached_property
    def fingerprint(self) -> str:
        parts = sorted(f"{plugin.fingerprint} {plugin.options!r}" for plugin in self.plugins)
        return content_hash("\n".join(parts))[:16]

    def _claim_ids(self, plugin: Plugin) -> None:
        claims = [
            *(("check", inspector.id) for inspector in (*plugin.checks, *plugin.readers)),
            *(("kind", kind.id) for check in plugin.checks for kind in check.kinds),
            *(("rung", rung.id) for rung in plugin.rungs),
            *(("provider", provider.scheme) for provider in plugin.providers),
        ]
        for sort, name in claims:
            if not _ID.fullmatch(name):
                raise _refusal(plugin, f"the {sort} id {name!r} must be lower_snake_case")
            if other := self._owners.get((sort, name)):
                raise _refusal(plugin, f"{other.distribution} also declares the {sort} {name!r}")
            self._owners[sort, name] = plugin

    def _vet(self, check: Check) -> None:
        plugin = self.owner(check)
        if not check.kinds:
            raise _refusal(plugin, f"check {check.id} declares no kind")
        for kind in check.kinds:
            if not isinstance(kind.severity, Severity) or not isinstance(kind.scope, Scope):
                raise _refusal(plugin, f"kind {kind.id} needs a Severity and then a Scope")
            if check.judges_plan and kind.scope is not Scope.PLAN:
                raise _refusal(plugin, f"check {check.id} mixes plan kinds with prose kinds")
            if kind.severity is Severity.BLOCKER and not kind.by_eye:
                raise _refusal(plugin, f"BLOCKER {kind.id} must say what to verify `by_eye`")
            if kind.severity.blocks and not self.covering(kind):
                raise _refusal(
                    plugin,
                    f"no rung handles {kind.id} and reaches a {kind.scope}, so it could hold a "
                    "scene for ever. Ship a rung for it, or make it MINOR",
                )


def _refusal(plugin: Plugin, reason: str) -> PluginError:
    return PluginError(f"plugin {plugin.distribution} is refused: {reason}.")
