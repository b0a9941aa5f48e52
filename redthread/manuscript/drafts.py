"""Tell the drafts of one book by their sentences, so that its files follow it to a new name."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from zlib import crc32

from redthread.decoding import read_text
from redthread.manuscript.projects.finding import file_beside
from redthread.manuscript.reading import read_manuscript
from redthread_core import InputError, Text
from redthread_core.storage import write_atomically

#: A book is known by this many of its sentences, and a later draft keeps this share of them.
SAMPLE, KEPT = 32, 0.4
_STAMP = re.compile(r"(?m)^# book: ([0-9a-f ]*)$")


def sentence_marks(texts: Iterable[Text]) -> set[str]:
    """Of each sentence's opening words, which outlast most edits and any change of format."""
    marks = set()
    for text in texts:
        starts = text.word_starts
        for sentence in text.sentences:
            first = bisect_left(starts, sentence.start)
            end = bisect_left(starts, sentence.end, first, min(first + 6, len(starts)))
            if end - first > 3:
                marks.add(f"{crc32(' '.join(text.words[first:end]).encode()):08x}")
    return marks


def share_kept(sample: Collection[str], marks: set[str]) -> float:
    return len(marks.intersection(sample)) / max(1, len(sample))


class SavedDraft:
    """One saved state of a book."""

    def __init__(self, paths: Sequence[Path], texts: Sequence[Text]) -> None:
        self.paths, self.texts = paths, texts

    @cached_property
    def marks(self) -> set[str]:
        return sentence_marks(self.texts)

    @property
    def sample(self) -> list[str]:
        return sorted(self.marks)[:SAMPLE]

    def inherited(self, name: str) -> Path | None:
        """The newest such file of another draft in the folder, unless this one has its own."""
        own = [file_beside(path, name) for path in self.paths]
        if any(map(Path.is_file, own)):
            return None
        folders = dict.fromkeys(file.parent for file in own if file.name != name)
        others = (
            file for folder in folders for file in folder.glob(f"?*.{name}") if file.is_file()
        )
        newest_first = sorted(others, key=lambda file: (file.stat().st_mtime, file), reverse=True)
        related = [(f, sample) for f in newest_first if (sample := self._sample_if_kept(f, name))]
        # A chapter that was saved by itself is a draft too, but a whole one comes first.
        return next(
            (f for f, sample in related if self.is_covered_by(sample)),
            related[0][0] if related else None,
        )

    def is_covered_by(self, sample: Collection[str]) -> bool:
        """Whether the draft with this sample had much of this one. A sample is its lowest marks."""
        top = max(sample) if len(sample) == SAMPLE else "g"
        return share_kept([mark for mark in self.marks if mark <= top], set(sample)) >= KEPT

    def take_over(self, name: str, own: Path) -> None:
        """Begin this draft's own file with what it has inherited."""
        if inherited := self.inherited(name):
            write_atomically(own, read_text(inherited))

    def stamp(self, file: Path) -> None:
        """Say in a file of ours which book it is about, since the book may be renamed."""
        source, line = read_text(file), f"# book: {' '.join(self.sample)}"
        if _STAMP.search(source):
            write_atomically(file, _STAMP.sub(line, source))
        else:
            about = "# By the next line, later drafts in this folder know that this file is theirs."
            write_atomically(file, f"{about}\n{line}\n\n{source}")

    def _sample_if_kept(self, file: Path, name: str) -> list[str]:
        """That of the book which a file is about, if this draft has enough of it."""
        try:
            stamp = _STAMP.search(read_text(file))
            sample = stamp[1].split() if stamp else []
            if not stamp or 0 < share_kept(sample, self.marks) < KEPT:
                # The book may have been revised since its file was written.
                book = read_manuscript([file.with_name(file.name.removesuffix(f".{name}"))])
                sample = SavedDraft((), [section.text for section in book.sections]).sample
        except InputError:
            return []
        return sample if share_kept(sample, self.marks) >= KEPT else []
