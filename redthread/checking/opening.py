"""Review whatever the command line named: files, a folder or a run."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from redthread.checking.review import Review, review_manuscript, review_run
from redthread.checking.waivers import read_waivers
from redthread.manuscript.reading import read_manuscript
from redthread.plugin_sets import BUILT_IN, load_registry
from redthread_core import InputError
from redthread_core.runner import Runner
from redthread_core.verdict import Authorship

if TYPE_CHECKING:
    from redthread.calls.options import ModelOptions
    from redthread.run.folder import Run
    from redthread_core.registry import Registry


def open_review(
    paths: Sequence[Path], notify: Callable[[str], None], models: ModelOptions | None = None
) -> tuple[Review, Registry, Run | None]:
    run = None
    if any((path / "settings.toml").is_file() for path in paths):
        from redthread.run.folder import Run

        if len(paths) > 1:
            raise InputError("a run is checked by itself; name no other path with it.")
        run = Run(paths[0])
    registry = load_registry(run)
    for plugin in registry.plugins:
        if plugin.distribution != BUILT_IN and not plugin.validated:
            notify(f"The plugin {plugin.distribution} is unvalidated: a check of its has no cases.")
    with ExitStack() as stack:
        # A review makes millions of small objects and frees none; collecting only wastes time.
        gc.disable()
        stack.callback(gc.enable)
        stack.callback(gc.freeze)
        manuscript = None if run else read_manuscript(paths)
        runner = Runner(registry)
        if models and (models.critic or models.model):
            runner = _with_critic(registry, paths[0], models, notify, stack)
        if run:
            return review_run(run, runner), registry, run
        assert manuscript is not None
        author = Authorship(tuple(waiver for path in paths for waiver in read_waivers(path)))
        return review_manuscript(manuscript, runner, author), registry, None


def _with_critic(
    registry: Registry,
    path: Path,
    models: ModelOptions,
    notify: Callable[[str], None],
    stack: ExitStack,
) -> Runner:
    from redthread.calls.exams import Examiner
    from redthread.calls.standalone import open_model

    name = models.critic or models.model or ""
    critic = stack.enter_context(open_model(name, registry, models, notify, path))
    return Examiner(registry, critic, notify).runner()
