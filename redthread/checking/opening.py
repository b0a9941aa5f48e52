"""Review whatever was named: files, a folder or a run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from redthread.checking.review import Review
from redthread.checking.reviewing import review_manuscript, review_run
from redthread.checking.waivers import names_as_waivers, read_waivers
from redthread.manuscript.reading import Hints, read_manuscript
from redthread.memory.bible.corrections import read_corrections, uncompared
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.store.plugin_sets import load_registry
from redthread_core import InputError
from redthread_core.plugins import BUILT_IN
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.verdict import Authorship

if TYPE_CHECKING:
    from redthread.store.run import Run


def run_among(paths: Sequence[Path]) -> Run | None:
    if not paths:
        raise InputError("name a manuscript's files, its folder, or a run.")
    if not any((path / "settings.toml").is_file() for path in paths):
        return None
    if len(paths) > 1:
        raise InputError("a run is checked by itself; name no other path with it.")
    from redthread.store.run import Run

    return Run(paths[0])


def review_paths(
    paths: Sequence[Path], hints: Hints, options: ModelOptions, monitor: Monitor
) -> Review:
    """A model is used only if `options` names one."""
    run = run_among(paths)
    registry = load_registry(run)
    for plugin in registry.plugins:
        if plugin.distribution != BUILT_IN and not plugin.validated:
            monitor.notice(
                f"The plugin {plugin.distribution} is unvalidated: a check of its has no cases."
            )
    if run:
        with _runner(registry, run.path, options, monitor) as runner:
            return review_run(run, runner, monitor)
    manuscript = read_manuscript(paths, hints)
    manuscript.tell(monitor)
    corrections = read_corrections(*paths)
    for note in uncompared(corrections):
        monitor.notice(f"In the bible file, {note}")
    waivers = (waiver for path in paths for waiver in read_waivers(path))
    author = Authorship((*waivers, *names_as_waivers(corrections.names)))
    with _runner(registry, paths[0], options, monitor) as runner:
        return review_manuscript(manuscript, runner, monitor, author, corrections)


@contextmanager
def _runner(
    registry: Registry, subject: Path, options: ModelOptions, monitor: Monitor
) -> Iterator[Runner]:
    if not (name := options.critic or options.model):
        yield Runner(registry)
        return
    # Imported late, so that a check with no model starts quickly.
    from redthread.checking.probes import runner_with_critic
    from redthread.models.standalone import open_model

    with open_model(name, registry, options, monitor, subject) as critic:
        yield runner_with_critic(registry, critic, monitor, options.opinions)
