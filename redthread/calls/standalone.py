"""A model for work that belongs to no run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from redthread.calls.budget import Budget
from redthread.calls.choosing import connect
from redthread.calls.log import CallLog
from redthread.calls.metered import Metered
from redthread.calls.options import ModelOptions
from redthread.config import cache_folder, read_config
from redthread_core.registry import Registry
from redthread_core.text import content_hash


@contextmanager
def open_model(
    name: str,
    registry: Registry,
    options: ModelOptions,
    notify: Callable[[str], None],
    subject: Path,
) -> Iterator[Metered]:
    """Calls about one `subject` share a log, so that none is paid for twice."""
    log = CallLog(
        cache_folder() / "readings" / f"{content_hash(str(subject.resolve()))[:16]}.jsonl"
    )
    budget = Budget(options.caps, read_config().prices, log)
    budget.require_price(name)
    with closing(
        Metered(connect(name, registry, notify, url=options.endpoint), log, notify, budget)
    ) as model:
        notify(f"model: {model.name}")
        yield model
