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
from redthread.models.choosing import AMPLE_CONTEXT, USUAL_CONTEXT, choose_writer, connect
from redthread.models.inventory import crowding
from redthread.models.metered import MeteredModel
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.plugin_sets import load_registry, require_pinned_plugins
from redthread.store.run import Run
from redthread_core import ProviderError
from redthread_core.attempt import Pipeline
from redthread_core.runner import Runner

#: The tokens of context that a scene needs for each of its words.
CONTEXT_A_WORD = 3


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
    choice = choose_writer(options.model, registry, settings.model)
    critic_name = options.critic or settings.critic
    names = [choice.name, *({critic_name} - {"", choice.name})]
    longest = max(spec.words for spec in run.book.plan.scenes) if run.planned else 0
    most = max(AMPLE_CONTEXT, USUAL_CONTEXT + CONTEXT_A_WORD * longest)
    if names[1:] and crowding(registry, names, most):
        most = 0  # each would fill the memory with context, and evict the other
        if warning := crowding(registry, names, settings.context or USUAL_CONTEXT):
            monitor.notice(warning)
    with ExitStack() as stack:

        def metered(name: str, url: str = "") -> MeteredModel:
            budget.require_price(name)
            context, stall = settings.context or 0, settings.stall_seconds
            model = connect(name, registry, monitor, context, stall, url, most)
            return stack.enter_context(closing(MeteredModel(model, calls, monitor, budget)))

        writer = critic = metered(choice.name, options.endpoint)
        monitor.emit(ModelChosen("model", writer.name, choice.reason))
        if critic_name and critic_name != writer.name:
            critic = metered(critic_name)
            monitor.emit(ModelChosen("critic", critic.name))
        run.configure(model=writer.name, critic=critic_name)
        runner = runner_with_critic(registry, critic, monitor, settings.opinions, settings.exams)
        try:
            yield ConnectedRun(run, runner, writer, critic, monitor)
        except ProviderError:
            # A name that never answered may be mistyped, and must not displace one that did.
            if settings.model and not writer.proven:
                run.configure(model=settings.model)
            if not critic.proven:
                run.configure(critic=settings.critic)
            raise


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
