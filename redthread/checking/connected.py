"""A run with its plugins loaded and its models connected."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from attrs import frozen

from redthread.checking.probes import runner_with_critic
from redthread.config.user import read_config
from redthread.events import ModelChosen
from redthread.models.budget import Budget
from redthread.models.call_log import CallLog
from redthread.models.choosing import choose_writer, connect
from redthread.models.inventory import crowding
from redthread.models.metered import MeteredModel
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.plugin_sets import load_registry, require_pinned_plugins
from redthread.store.run import Run
from redthread_core.attempt import Pipeline
from redthread_core.runner import Runner


@frozen
class ConnectedRun:
    run: Run
    runner: Runner
    writer: MeteredModel
    critic: MeteredModel
    monitor: Monitor


@contextmanager
def connect_run(run: Run, options: ModelOptions, monitor: Monitor) -> Iterator[ConnectedRun]:
    """The caller holds the run's lock."""
    monitor.stop_if_cancelled()
    registry, settings, calls = load_registry(run), run.settings, CallLog.of_run(run.path)
    if run.planned:
        require_pinned_plugins(run, registry, options.accept_plugins, monitor)
    budget = Budget(options, read_config().prices, calls)
    with ExitStack() as stack:

        def metered(name: str, url: str = "") -> MeteredModel:
            budget.require_price(name)
            model = connect(name, registry, monitor, settings.context, settings.stall_seconds, url)
            return stack.enter_context(closing(MeteredModel(model, calls, monitor, budget)))

        choice = choose_writer(options.model, registry, settings.model)
        writer = critic = metered(choice.name, options.endpoint)
        monitor.emit(ModelChosen("model", writer.name, choice.reason))
        critic_name = options.critic or settings.critic
        if critic_name and critic_name != writer.name:
            critic = metered(critic_name)
            monitor.emit(ModelChosen("critic", critic.name))
            if warning := crowding(registry, (writer.name, critic.name), settings.context):
                monitor.notice(warning)
        run.configure(model=writer.name, critic=critic_name)
        yield ConnectedRun(
            run, runner_with_critic(registry, critic, monitor), writer, critic, monitor
        )


@contextmanager
def open_pipeline(
    run: Run, options: ModelOptions, monitor: Monitor, *, use_model: bool
) -> Iterator[Pipeline]:
    """A pipeline for text that is already written. A model reads it only if one is known."""
    if use_model and (options.model or options.critic or run.settings.model):
        with connect_run(run, options, monitor) as connected:
            yield Pipeline(run.book, connected.runner)
    else:
        registry = load_registry(run)
        require_pinned_plugins(run, registry, options.accept_plugins, monitor)
        yield Pipeline(run.book, Runner(registry))
