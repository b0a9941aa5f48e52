from __future__ import annotations

from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from redthread.cli.options import PATH, json_option
from redthread.cli.output import say, say_json, say_table
from redthread.cli.progress import logging_monitor
from redthread.models.choosing import connect
from redthread.phrasing import counted
from redthread.store.plugin_sets import installed_registry
from redthread.testkit.scaffolding import scaffold
from redthread.testkit.verification import verify
from redthread_core import API_VERSION, Scope
from redthread_core.plugins import Plugin
from redthread_core.registry import Registry

_BROUGHT = ("checks", "readers", "rungs", "providers")


@click.group()
def command() -> None:
    """List, start and verify plugins."""


def _described(plugin: Plugin) -> dict[str, Any]:
    return {
        "distribution": plugin.distribution,
        "version": plugin.version,
        "validated": plugin.validated,
        "checks": [check.id for check in plugin.checks],
        "readers": [reader.id for reader in plugin.readers],
        "rungs": [rung.id for rung in plugin.rungs],
        "providers": [provider.scheme for provider in plugin.providers],
    }


def _show_matrix(registry: Registry, for_plan: bool) -> None:
    kinds = [kind for kind in registry.kinds.values() if (kind.scope is Scope.PLAN) == for_plan]
    repaired = [kind for kind in kinds if for_plan or kind.severity.blocks or kind.best_effort]
    rungs = [rung for rung in registry.rungs if any(map(rung.covers, repaired))]
    say("\n" + "  ".join(f"{number} {rung.id}" for number, rung in enumerate(rungs, 1)))
    rows = [
        (
            kind.id,
            kind.severity,
            *("x" if kind in repaired and r.covers(kind) else "." for r in rungs),
        )
        for kind in kinds
    ]
    say_table([("", "", *range(1, len(rungs) + 1)), *rows])


@command.command("list")
@json_option
def list_plugins(as_json: bool) -> None:
    """Show what each plugin brings, and which rungs repair which kinds."""
    registry = installed_registry()
    plugins = [_described(plugin) for plugin in registry.plugins]
    if as_json:
        kinds = [
            {"id": k.id, "severity": k.severity, "rungs": [r.id for r in registry.covering(k)]}
            for k in registry.kinds.values()
        ]
        say_json({"api": API_VERSION, "plugins": plugins, "kinds": kinds})
        return
    for plugin in plugins:
        label = "" if plugin["validated"] else " (unvalidated: a check has no cases)"
        say(f"{plugin['distribution']} {plugin['version']}{label}", bold=True)
        for sort in (sort for sort in _BROUGHT if plugin[sort]):
            say(click.wrap_text(f"{sort}: {', '.join(plugin[sort])}", 96, "  ", "    "))
    _show_matrix(registry, for_plan=False)
    _show_matrix(registry, for_plan=True)


@command.command("new")
@click.argument("name", type=PATH)
def new_plugin(name: Path) -> None:
    """Make the folder NAME, holding an installable plugin with a working check."""
    scaffold(name)
    say(f"Made {name}. Next:\n  pip install --editable {name.resolve()}")
    say(f"  redthread plugins verify {name.name}")


@command.command("verify")
@click.argument("distribution")
@click.option("--model", metavar="SCHEME:NAME", help="Also try the rungs and probes that need one.")
@json_option
def verify_plugin(distribution: str, model: str | None, as_json: bool) -> int:
    """Prove that an installed plugin emits what it declares, and that its cases pass."""
    with ExitStack() as stack:
        opened = model and stack.enter_context(
            closing(connect(model, installed_registry(), logging_monitor()))
        )
        result = verify(distribution, opened or None)
    counts = Counter(trial.result for trial in result.trials)
    if as_json:
        figures = {"verified": not result.problems, "unproven": result.unproven, "trials": counts}
        say_json(figures | {"problems": result.problems, "unmeasured": result.unmeasured})
        return int(bool(result.problems))
    passed = [trial for trial in result.trials if trial.result == "passed"]
    for trial in passed if len(passed) <= 30 else ():
        say(str(trial))
    for note in result.unmeasured:
        say(f"Not measured: {note}")
    for problem in result.problems:
        say(f"Problem: {problem}", colour="red")
    for kind in result.unproven:
        say(
            f"Unproven: {kind} can hold a scene, and no case shows it drawn at that severity and "
            "then cleared by a rung."
        )
    outcome = "is NOT verified" if result.problems else "is verified"
    if result.unproven and not result.problems:
        outcome = f"works, but has {counted(len(result.unproven), 'unproven kind')}"
    say(
        f"{result.distribution} {outcome}: {counts['passed']} of {len(result.trials)} cases passed."
    )
    return int(bool(result.problems))
