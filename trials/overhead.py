"""redthread's own time for a scene as a book grows: python -m trials.overhead [SCENES] [--worn]

The model is scripted, and the time spent in it is taken off. Files are really written and synced.
With --worn it has so few words that it repeats itself more and more, and needs ever more repairs.
"""

from __future__ import annotations

import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

import click

from redthread.checking.connected import ConnectedRun
from redthread.checking.probes import runner_with_critic
from redthread.events import Event, SceneCommitted
from redthread.models.call_log import CallLog
from redthread.models.metered import MeteredModel
from redthread.monitor import Monitor
from redthread.planning.asking import Planner
from redthread.planning.author_input import AuthorInput
from redthread.planning.planner import make_plan
from redthread.planning.scale import NOVEL_SCENE_WORDS, scene_count
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run
from redthread.store.settings import FORMAT, Settings
from redthread.writing.loop import write_book
from redthread_core import Reply, Request, Watcher
from trials.scripted import COINED, ScriptedModel, answer
from trials.speed import BIN, in_turn

#: A figure "at" a scene is over this many scenes that end with it.
WINDOW = 20


class Timed(ScriptedModel):
    """Counts the time taken to make up its replies, but not the time spent watching them."""

    def __init__(self, worn: bool) -> None:
        super().__init__(self._answer, prefill=True)
        self._reply = answer if worn else partial(answer, using=COINED)
        self.seconds, self.brief_tokens = 0.0, 0

    def _answer(self, request: Request) -> str:
        began = time.perf_counter()
        text = self._reply(request)
        self.seconds += time.perf_counter() - began
        return text

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        if request.role == "draft" and not (request.prefill or request.history):
            self.brief_tokens = request.estimated_tokens
        self.requests.clear()
        return super().complete(request, watch)


class Written(NamedTuple):
    milliseconds: float
    brief_tokens: int
    repairs: int


def measure(folder: Path, scenes: int, worn: bool = False) -> list[Written]:
    run, model, registry = Run.create(folder, Settings(FORMAT)), Timed(worn), load_registry()
    marks, briefs = [], []

    def note_time(event: Event) -> None:
        if isinstance(event, SceneCommitted):
            marks.append(time.perf_counter() - model.seconds)
            briefs.append(model.brief_tokens)

    monitor = Monitor(note_time)
    with run.locked():
        metered = MeteredModel(model, CallLog.of_run(folder), monitor)
        runner = runner_with_critic(registry, metered, monitor)
        author_input = AuthorInput("A ferryman finds a coat.")
        lengths = range(0, (scenes + 1) * NOVEL_SCENE_WORDS, 100)
        words = next(words for words in lengths if scene_count(words) >= scenes)
        run.lay_down(make_plan(Planner(metered, runner, monitor), author_input, words))
        marks.append(time.perf_counter() - model.seconds)
        write_book(ConnectedRun(run, runner, metered, metered, monitor))
        if run.book.gap():
            raise SystemExit(f"scene {run.book.gap()} was held")
    return [
        Written(1000 * (end - start), brief, len(commit.steps))
        for (start, end), brief, (_, commit) in zip(
            pairwise(marks), briefs, run.book.committed(), strict=True
        )
    ]


@click.command()
@click.argument("scenes", default=700)
@click.option("--worn", is_flag=True)
def main(scenes: int, worn: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        written = measure(Path(folder) / "run", scenes, worn)
        (status,) = in_turn((BIN / "redthread", "status", Path(folder) / "run"))
    for number in (scenes // 10, scenes):
        times, briefs, repairs = zip(*written[max(0, number - WINDOW) : number], strict=True)
        print(
            f"at scene {number}: mean {fmean(times):.0f} ms, median {median(times):.0f} ms, "
            f"brief {fmean(briefs):.0f} tokens, {fmean(repairs):.1f} repairs"
        )
    print(f"over all {scenes}: mean {fmean(one.milliseconds for one in written):.0f} ms")
    print(f"status: {status.seconds:.2f} s")


if __name__ == "__main__":
    main()
