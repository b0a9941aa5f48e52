"""Which plugins apply, with which options, and a run's pin on them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from attrs import evolve

from redthread.config import toml_files
from redthread.config.installed import canonical, discover
from redthread.config.user import config_path, read_config
from redthread.monitor import Monitor
from redthread.phrasing import did_you_mean
from redthread_core import InputError
from redthread_core.errors import PluginError
from redthread_core.plugins import BUILT_IN, Plugin
from redthread_core.registry import Registry

if TYPE_CHECKING:
    from redthread.store.run import Run

PLUGINS = "plugins"


def load_registry(run: Run | None = None) -> Registry:
    """The built-ins, and the third-party plugins that a run chooses, or else all of them."""
    chosen = (
        None
        if run is None or run.settings.plugins is None
        else {*map(canonical, run.settings.plugins)}
    )
    plugins = discover(lambda name: name == BUILT_IN or chosen is None or name in chosen)
    installed = {plugin.distribution for plugin in plugins}
    if BUILT_IN not in installed:
        raise PluginError(f"the built-in plugins are missing; install {BUILT_IN} with pip.")
    if missing := (chosen or set()) - installed:
        raise PluginError(
            f"settings.toml asks for {', '.join(sorted(missing))}, which is not installed. "
            "Install it, or take it out of `plugins` and run `write --accept-plugins`."
        )
    sources = [(config_path(), read_config().options)]
    if run is not None:
        sources.append((run.path / "settings.toml", run.settings.options))
        known = installed | set(_pin(run))
        for name in run.settings.options if chosen is None else ():
            if canonical(name) not in known:
                cause = f"no such plugin is installed; {did_you_mean(name, installed)}"
                raise toml_files.mistakes(sources[-1][0], [(("options", name), cause)])

    def configured(plugin: Plugin) -> Plugin:
        path, table = sources[-1][0], dict[str, Any]()
        for source, options in sources:
            for name in (name for name in options if canonical(name) == plugin.distribution):
                path, table = source, {**table, **options[name]}
        if plugin.options_class is None:
            if table:
                raise InputError(f"{path}: {plugin.distribution} takes no options.")
            return plugin
        place = ("options", plugin.distribution)
        return evolve(
            plugin, options=toml_files.structure(table, plugin.options_class, path, place)
        )

    return Registry(map(configured, sorted(plugins, key=lambda p: p.distribution != BUILT_IN)))


def require_pinned_plugins(run: Run, registry: Registry, accept: bool, monitor: Monitor) -> None:
    """Record the set in force. A new plugin only adds; any other change must be accepted."""
    pinned = _pin(run)
    current = {
        plugin.distribution: {
            "version": plugin.version,
            "fingerprint": plugin.fingerprint,
            "options": repr(plugin.options),
        }
        for plugin in registry.plugins
        if plugin.distribution != BUILT_IN
    }
    changes = list(_changes(pinned, current))
    if changes and not accept:
        raise PluginError(
            f"this run's plugins have changed: {'; '.join(changes)}. Put them back, or run "
            "`write --accept-plugins` to go on with the new set; the change is recorded."
        )
    if current != pinned:
        run.book.record(PLUGINS, {"plugins": current, "accepted": changes})
    for plugin in registry.plugins:
        if plugin.distribution != BUILT_IN:
            label = "" if plugin.validated else " (unvalidated)"
            monitor.notice(f"plugin: {plugin.distribution} {plugin.version}{label}")


def _pin(run: Run) -> Mapping[str, Any]:
    pins = run.journal.live(PLUGINS)
    return pins[-1].data["plugins"] if pins else {}


def _changes(pinned: Mapping[str, Any], current: Mapping[str, Any]) -> Iterator[str]:
    for name, was in pinned.items():
        now = current.get(name)
        if now is None:
            yield f"{name} is missing"
        elif now["version"] != was["version"]:
            yield f"{name} went from {was['version']} to {now['version']}"
        elif now != was:
            same_code = now["fingerprint"] == was["fingerprint"]
            yield f"{name} has other {'options' if same_code else 'code'}"


def installed_registry() -> Registry:
    """Every installed plugin, without its options. For describing plugins, not for running them."""
    return Registry(discover())
