"""A model for work that belongs to no run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from redthread.config.user import cache_folder, read_config
from redthread.events import ModelChosen
from redthread.models.budget import Budget
from redthread.models.call_log import CallLog
from redthread.models.choosing import connect
from redthread.models.metered import MeteredModel
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread_core.registry import Registry
from redthread_core.text import content_hash


@contextmanager
def open_model(
    name: str,
    registry: Registry,
    options: ModelOptions,
    monitor: Monitor,
    subject: Path,
) -> Iterator[MeteredModel]:
    """Calls about one `subject` share a log, so that none is paid for twice."""
    log = CallLog(
        cache_folder() / "readings" / f"{content_hash(str(subject.resolve()))[:16]}.jsonl"
    )
    budget = Budget(options, read_config().prices, log)
    budget.require_price(name)
    with closing(
        MeteredModel(connect(name, registry, monitor, url=options.endpoint), log, monitor, budget)
    ) as model:
        monitor.emit(ModelChosen("model", model.name))
        yield model
