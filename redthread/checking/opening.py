"""Review whatever was named: files, a folder or a run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from redthread.checking.chapters import chapter_called, chapters_in
from redthread.checking.explaining import kinds_called
from redthread.checking.focus import WHOLE, Focus, in_chapters, in_scenes, keeping, set_into
from redthread.checking.news import compared_with_last
from redthread.checking.review import Review
from redthread.checking.reviewing import review_manuscript, review_run
from redthread.checking.waivers import names_as_waivers, read_waivers
from redthread.events import Working
from redthread.manuscript.drafts import SavedDraft
from redthread.manuscript.reading import Hints, read_manuscript
from redthread.memory.bible.corrections import corrections_file, read_corrections, uncompared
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
    paths: Sequence[Path],
    hints: Hints,
    options: ModelOptions,
    monitor: Monitor,
    focus: Focus = WHOLE,
) -> Review:
    """A model is used only if `options` names one."""
    run = run_among(paths)
    registry = load_registry(run)
    for plugin in registry.plugins:
        if plugin.distribution != BUILT_IN and not plugin.validated:
            monitor.notice(
                f"The plugin {plugin.distribution} is unvalidated: a check of its has no cases."
            )
    kinds = {kind.id for name in focus.kinds for kind in kinds_called(name, registry)}
    if focus.against and (run or run_among([focus.against])):
        raise InputError("--against is for manuscripts. For a chapter of a run, give --chapter.")
    monitor.emit(Working(f"reading {paths[0].resolve().name}"))
    if run:
        with _runner(registry, run.path, options, monitor) as runner:
            review = review_run(run, runner, monitor)
        draft, scenes = SavedDraft(paths, review.texts), range(0)
    else:
        review, draft, scenes = _review_files(paths, hints, registry, options, monitor, focus)
    if focus.compare or focus.new:
        review = evolve(review, news=compared_with_last(review, draft, remember=not focus.against))
    if focus.new and (news := review.news):
        review = keeping(review, news.new.__contains__)
    elif focus.new:
        monitor.notice("No earlier draft of this book has been checked, so every finding is new.")
    if focus.chapters:
        review = in_chapters(review, focus.chapters)
    elif scenes:
        review = in_scenes(review, scenes)
    return keeping(review, lambda finding: finding.kind in kinds) if kinds else review


def _review_files(
    paths: Sequence[Path],
    hints: Hints,
    registry: Registry,
    options: ModelOptions,
    monitor: Monitor,
    focus: Focus,
) -> tuple[Review, SavedDraft, range]:
    """With the scenes of `paths`, where they are checked against a whole book."""
    manuscript, scenes = read_manuscript(paths, hints), range(0)
    manuscript.tell(monitor)
    if focus.against:
        manuscript, scenes = set_into(read_manuscript([focus.against], hints), manuscript, monitor)
        paths = [focus.against, *paths]
    for wanted in focus.chapters:  # before a model is paid
        chapter_called(wanted, chapters_in(manuscript.sections))
    draft = SavedDraft(paths, [section.text for section in manuscript.sections])
    corrections = read_corrections(draft, monitor)
    for note in uncompared(corrections):
        monitor.notice(f"In the bible file, {note}")
    author = Authorship((*read_waivers(draft, monitor), *names_as_waivers(corrections.names)))
    with _runner(registry, paths[0], options, monitor) as runner:
        review = review_manuscript(manuscript, runner, monitor, author, corrections)
    return evolve(review, authors_file=corrections_file(*paths).name), draft, scenes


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
