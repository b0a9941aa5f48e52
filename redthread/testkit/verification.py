"""Everything that `plugins verify` establishes about one distribution."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve, frozen

from redthread.config.installed import canonical, discover
from redthread.testkit.conformance import provider_problems
from redthread.testkit.coverage import coverage_problems
from redthread.testkit.trial import Trial, reader_trials, trials, unproven
from redthread_core import Connection, InputError, Model
from redthread_core.errors import PluginError
from redthread_core.plugins import BUILT_IN, Plugin
from redthread_core.records import from_data
from redthread_core.registry import Registry


@frozen
class Verification:
    distribution: str
    problems: tuple[str, ...] = ()
    trials: tuple[Trial, ...] = ()
    #: What could not be shown either way.
    unmeasured: tuple[str, ...] = ()
    #: The blocking kinds that no case shows being cleared, nor failing to be.
    unproven: tuple[str, ...] = ()


def verify(distribution: str, model: Model | None = None) -> Verification:
    """`model` serves the trials, and goes through the conformance kit if it is the plugin's."""
    name = canonical(distribution)
    try:
        plugins = [_with_defaults(p) for p in discover(lambda found: found in (BUILT_IN, name))]
        registry = Registry(plugins)
    except PluginError as error:
        return Verification(name, (str(error),))
    plugin = next((plugin for plugin in plugins if plugin.distribution == name), None)
    if plugin is None:
        raise InputError(
            f"no installed distribution named {name} has a `redthread` entry point. "
            "Install it with pip; `redthread plugins list` shows what is installed."
        )
    run = [trial for check in plugin.checks for trial in trials(check, registry, model)]
    run += [trial for reader in plugin.readers for trial in reader_trials(reader, registry, model)]
    problems = [*_missing_cases(plugin), *(str(t) for t in run if t.result == "failed")]
    if plugin.validated:
        problems += coverage_problems(plugin, registry.rungs)
    unmeasured = [str(trial) for trial in run if trial.result == "unmeasured"]
    shown = {rung for trial in run for rung in trial.rungs}
    if name != BUILT_IN:
        unmeasured += [
            f"rung {rung.id} cleared no case; a cheaper rung may always get there first"
            for rung in plugin.rungs
            if rung.id not in shown
        ]
    for provider in plugin.providers:
        if model is not None and model.name.startswith(f"{provider.scheme}:"):
            problems += provider_problems(provider, Connection(model.name.partition(":")[2]))
        else:
            unmeasured.append(f"provider {provider.scheme} needs --model {provider.scheme}:NAME")
    failed = {trial.case.kind for trial in run if trial.result == "failed"}
    kinds = [kind for check in plugin.checks for kind in check.kinds if kind.id not in failed]
    return Verification(name, (*problems,), (*run,), (*unmeasured,), (*unproven(kinds, run),))


def assert_verified(distribution: str, *, proven: bool = False) -> None:
    """For pytest: fail with every problem that `redthread plugins verify` would report.

    With `proven`, an unproven kind fails too.
    """
    result = verify(distribution)
    gaps = [f"kind {kind} is unproven" for kind in result.unproven if proven]
    if problems := (*result.problems, *gaps):
        raise AssertionError(f"{distribution} is not verified:\n" + "\n".join(problems))


def _with_defaults(plugin: Plugin) -> Plugin:
    """Where an option has no default, each case must supply it."""
    try:
        return evolve(plugin, options=plugin.options_class and from_data({}, plugin.options_class))
    except Exception:  # cattrs' validation errors, or the class's own
        return plugin


def _missing_cases(plugin: Plugin) -> Iterator[str]:
    for check in plugin.checks:
        planted = {case.kind for case in check.cases}
        if not planted:
            yield f"unvalidated: check {check.id} has no cases"
            continue
        if "" not in planted:
            yield f"check {check.id} has no clean case"
        for kind in check.kinds:
            if kind.id not in planted:
                yield f"kind {kind.id} has no planted defect"
