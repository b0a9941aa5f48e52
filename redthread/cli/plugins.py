from __future__ import annotations

import click

from redthread.cli.options import json_option
from redthread.cli.output import say, say_json, say_table
from redthread_core.plugins import discover
from redthread_core.registry import Registry


@click.group()
def command() -> None:
    """List, start and verify plugins."""


@command.command("list")
@json_option
def list_plugins(as_json: bool) -> None:
    """Show what each plugin brings, and which rungs repair which kinds."""
    registry = Registry(discover())
    plugins = [
        {
            "distribution": plugin.distribution,
            "version": plugin.version,
            "checks": [check.id for check in plugin.checks],
            "readers": [reader.id for reader in plugin.readers],
            "rungs": [rung.id for rung in plugin.rungs],
            "providers": [provider.scheme for provider in plugin.providers],
        }
        for plugin in registry.plugins
    ]
    kinds = [
        {"id": kind.id, "severity": kind.severity, "rungs": [r.id for r in registry.covering(kind)]}
        for kind in registry.kinds.values()
    ]
    if as_json:
        say_json({"plugins": plugins, "kinds": kinds})
        return
    for plugin in plugins:
        say(f"{plugin['distribution']} {plugin['version']}", bold=True)
        for sort in ("checks", "readers", "rungs", "providers"):
            say(f"  {sort}: {', '.join(plugin[sort])}")
    say_table((kind["id"], kind["severity"], ", ".join(kind["rungs"])) for kind in kinds)
