"""The repairs that need no model, as a unified diff. Nothing is applied."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff
from itertools import groupby

from redthread.checking.review import Review
from redthread.decoding import read_text
from redthread.manuscript.structure.sections import Section
from redthread_core.ladder import Judged, Ladder
from redthread_core.runner import Runner

#: Dearer rungs delete what rewording could not save. That choice is the author's.
DEAREST_RUNG = 9


def patch(review: Review) -> Iterator[str]:
    runner = Runner(review.registry)
    cheap = runner.registry.only(lambda rung: rung.cost <= DEAREST_RUNG)
    repaired = []
    for scene, verdict in zip(review.scenes, review.verdicts, strict=True):
        ladder = Ladder(
            cheap, lambda edited: runner.judge(edited, author=review.author), author=review.author
        )
        repaired.append(
            [p.text for p in ladder.climb(Judged(scene, verdict)).scene.text.paragraphs]
        )
    for file, group in groupby(
        zip(review.sections, repaired, strict=True), key=lambda pair: pair[0].file
    ):
        pairs = [pair for pair in group if pair[0].blocks]
        if pairs and pairs[0][0].in_lines:
            old = read_text(file).splitlines(keepends=True)
            new = list(old)
            for section, paragraphs in reversed(pairs):
                _apply(section, paragraphs, new)
        else:
            old = [f"{block.text}\n" for section, _ in pairs for block in section.blocks]
            new = [f"{paragraph}\n" for _, paragraphs in pairs for paragraph in paragraphs]
        for line in unified_diff(old, new, str(file), str(file), n=1):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _apply(section: Section, paragraphs: list[str], lines: list[str]) -> None:
    blocks = section.blocks
    changes = SequenceMatcher(None, [block.text for block in blocks], paragraphs, autojunk=False)
    for change, first, last, start, end in reversed(changes.get_opcodes()):
        if change != "equal" and first < last:
            top, bottom = (
                blocks[first].line - 1,
                blocks[last - 1].line + len(blocks[last - 1].wraps),
            )
            bottom += start == end and lines[bottom : bottom + 1] == ["\n"]
            lines[top:bottom] = [
                f"{line}\n" for line in "\n\n".join(paragraphs[start:end]).splitlines()
            ]
