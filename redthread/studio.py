"""A run with its plugins loaded and its models connected."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from attrs import frozen

from redthread.calls.budget import Budget
from redthread.calls.choosing import choose_writer, connect
from redthread.calls.exams import Examiner
from redthread.calls.inventory import crowding
from redthread.calls.metered import Metered
from redthread.calls.options import ModelOptions
from redthread.config import read_config
from redthread.plugin_sets import hold_to_pin, load_registry
from redthread.run.folder import Run
from redthread_core.attempt import Desk
from redthread_core.runner import Runner


@frozen
class Studio:
    run: Run
    runner: Runner
    writer: Metered
    critic: Metered
    notify: Callable[[str], None]


@contextmanager
def open_studio(run: Run, options: ModelOptions, notify: Callable[[str], None]) -> Iterator[Studio]:
    """The caller holds the run's lock."""
    registry, settings = load_registry(run), run.settings
    if run.planned:
        hold_to_pin(run, registry, options.accept_plugins, notify)
    budget = Budget(options.caps, read_config().prices, run.calls)
    with ExitStack() as stack:

        def metered(name: str, url: str = "") -> Metered:
            budget.require_price(name)
            model = connect(name, registry, notify, settings.context, settings.stall_seconds, url)
            return stack.enter_context(closing(Metered(model, run.calls, notify, budget)))

        choice = choose_writer(options.model, registry, settings.model)
        writer = critic = metered(choice.name, options.endpoint)
        notify(f"model: {writer.name} ({choice.reason})")
        critic_name = options.critic or settings.critic
        if critic_name and critic_name != writer.name:
            critic = metered(critic_name)
            notify(f"critic: {critic.name}")
            if warning := crowding(registry, (writer.name, critic.name), settings.context):
                notify(warning)
        run.configure(model=writer.name, critic=critic_name)
        yield Studio(run, Examiner(registry, critic, notify).runner(), writer, critic, notify)


@contextmanager
def open_desk(
    run: Run, options: ModelOptions | None, notify: Callable[[str], None]
) -> Iterator[Desk]:
    """A desk for text that is already written. Without `options`, only code reads it."""
    if options and (options.model or options.critic or run.settings.model):
        with open_studio(run, options, notify) as studio:
            yield Desk(run.book, studio.runner)
    else:
        registry = load_registry(run)
        hold_to_pin(run, registry, bool(options and options.accept_plugins), notify)
        yield Desk(run.book, Runner(registry))
