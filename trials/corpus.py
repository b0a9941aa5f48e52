"""A corpus for calibration: `human/*.txt` novels and `machine/MODEL_PREMISE.txt` stories."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from redthread.manuscript.reading import read_manuscript
from redthread_core import Text, count_words

SCENE_WORDS = 850


def scenes_of(path: Path) -> list[Text]:
    """A book cut at paragraph ends into scenes of about 850 words, never across its own breaks."""
    return [scene for section in read_manuscript([path]).sections for scene in _cut(section.text)]


def books(corpus: Path, sort: str) -> dict[str, list[Text]]:
    paths = sorted((corpus / sort).glob("*.txt"))
    if not paths:
        raise SystemExit(f"{corpus / sort} holds no .txt files")
    return {path.stem: scenes_of(path) for path in paths}


def _cut(text: Text) -> Iterator[Text]:
    size = text.word_count / max(1, round(text.word_count / SCENE_WORDS))
    pending: list[str] = []
    words, due = 0, size
    for paragraph in text.paragraphs:
        pending.append(paragraph.text)
        words += count_words(paragraph.text)
        if words >= due - 0.5 or paragraph is text.paragraphs[-1]:
            yield Text("\n\n".join(pending))
            pending, due = [], due + size
