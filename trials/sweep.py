"""Compare samplers on a run's next scenes: python -m trials.sweep RUN MODEL SET [SCENES]

SET names a list in sweep.toml. Each draft is one bare call, set against the book so far.
"""

from __future__ import annotations

import sys
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from attrs import evolve

from redthread.models.choosing import connect
from redthread.monitor import Monitor
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run
from redthread.studies.panel import Prose, panel
from redthread.writing.briefing import preview
from redthread.writing.screening import finished, glance
from redthread_core import Model, Request, Text
from redthread_core.runner import Runner

TOKENS = 550


def drafts(run: Run, model: Model, sampler: Mapping[str, float], count: int) -> Iterator[Text]:
    gap = run.book.gap() or 1
    for seed in range(count):
        _, brief = preview(run, min(gap + seed, len(run.book.plan.scenes)))
        request = Request(
            "draft",
            brief.prompt,
            TOKENS,
            brief.system,
            temperature=sampler["temperature"],
            seed=seed,
            sampler=sampler,
            names=brief.names,
        )
        yield Text(finished(model.complete(request).text))


def main(folder: Path, name: str, listed: str, count: int = 4) -> None:
    run, table = Run(folder), tomllib.loads(Path(__file__).with_name("sweep.toml").read_text())
    registry, book = load_registry(run), run.book
    earlier = set(Prose([book.text(commit) for _, commit in book.committed()]).grams(4))
    runner, blank = Runner(registry), book.scene(book.gap() or 1, Text(""))
    print("words, repeated 4-grams, vocabulary, blocking findings, sampler")
    with closing(connect(name, registry, Monitor(print))) as model:
        for changes in table[listed]["changes"]:
            texts = list(drafts(run, model, table[listed]["base"] | changes, count))
            prose = Prose(texts)
            grams = prose.grams(4)
            repeated = 1 - len(set(grams) - earlier) / len(grams)
            found = [f for text in texts for f in glance(runner, evolve(blank, text=text))]
            print(
                f"{len(prose.words):5} {repeated:.3f} {panel()['vocabulary'].value(prose):.3f} "
                f"{sum(finding.blocks for finding in found):2} {changes}",
                flush=True,
            )
            print(f"      {texts[-1].raw[-400:]!r}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3], *map(int, sys.argv[4:]))
