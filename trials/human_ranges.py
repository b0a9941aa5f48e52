"""Derive the table of human ranges for `measures`: python -m trials.human_ranges CORPUS"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import quantiles

import tomlkit

from redthread import resources
from redthread.studies.panel import Prose, panel
from redthread_core import Text, count_words
from trials.corpus import books

LENGTHS = (500, 1000, 2000, 4000, 6000, 10_000, 16_000, 25_000, 40_000, 60_000)
HEADER = """\
# Written by `python -m trials.human_ranges`. For each length in words, the range that holds the
# middle 95% of the stretches of that length in eight novels, or all of them if there are under 40.
"""


def stretches(scenes: Sequence[Text], length: int) -> Iterator[Prose]:
    pending: list[str] = []
    words = 0
    for paragraph in (paragraph.text for scene in scenes for paragraph in scene.paragraphs):
        pending.append(paragraph)
        if (words := words + count_words(paragraph)) >= length:
            yield Prose([Text("\n".join(pending))])
            pending, words = [], 0


def main(corpus: Path) -> None:
    novels = books(corpus, "human").values()
    ranges: dict[str, list[list[float]]] = {name: [] for name in panel()}
    for length in LENGTHS:
        samples = [stretch for scenes in novels for stretch in stretches(scenes, length)]
        for name, measure in panel().items():
            values = [value for prose in samples if (value := measure.value(prose)) is not None]
            ends = quantiles(values, n=40) if len(values) >= 40 else sorted(values)
            ranges[name].append([round(ends[0], 4), round(ends[-1], 4)])
        print(f"{length} words: {len(samples)} stretches")
    table = tomlkit.dumps({"lengths": LENGTHS, "ranges": ranges})
    (resources.FOLDER / "data" / "human_ranges.toml").write_text(HEADER + table, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
