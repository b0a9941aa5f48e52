"""Typed headings, known by belonging to a series that looks alike."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import median

from redthread.manuscript.blocks import Block, Role
from redthread.manuscript.inline import has_asides, unmarked
from redthread.manuscript.structure.labels import (
    LONGEST_HEADING,
    Label,
    could_be_title,
    in_title_case,
    is_ornament,
    is_sure,
    label_of,
    pattern,
)
from redthread.manuscript.structure.matter import APPARATUS_WORDS, is_prose
from redthread_core import InputError, count_words

#: The words that usually lie between a series' members. A list or a count has fewer.
NUMBERED_GAP, UNNUMBERED_GAP = 150, 200
#: A series with no numbers that does not open the book must be as far apart as chapters are.
LATE_GAP = 1000
#: In a book with no other heading, a lone number is one if this many words lie on both sides.
LONE_GAP = 100
LONGEST_TITLE = 60
Series = list[int]


def typed_headings(blocks: Sequence[Block], shapes: Sequence[str]) -> list[dict[int, Label]]:
    """Each series, by the index of its blocks, with the most widely spaced first."""
    book = _Book(blocks)
    found = [*book.worded(), *(book.shaped(shape) for shape in shapes)]
    if not shapes:
        book.take(found)
        found += book.numbered()
        book.take(found)
        found += [] if book.has_chapters else book.lookalikes() or book.lone_number()
    return [{index: book.labels[index] for index in one} for one in sorted(found, key=len) if one]


class _Book:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.labels = {
            index: label_of(block.text if block.level else unmarked(block.text))
            for index, block in enumerate(blocks)
            if 0 < len(block.text) <= LONGEST_HEADING and block.role in (Role.TEXT, Role.TITLE_PAGE)
            if not block.cell and not is_ornament(block.text)
            if not pattern("debris").search(block.text) and not has_asides(block.text)
        }
        self._marked = [index for index in self.labels if blocks[index].level]
        self._free = {index for index in self.labels if not blocks[index].level}
        self._taken: set[int] = set()
        self._before = [0, *accumulate(0 if b.level else b.words for b in blocks)]
        prose = (n for n, b in enumerate(blocks) if not b.level and is_prose(b))
        self._first_prose = next(
            (n for n in prose if n not in self.labels or self.labels[n].is_bare), 0
        )

    def take(self, found: Sequence[Series]) -> None:
        self._taken.update(index for series in found for index in series)
        self._free -= self._taken

    @property
    def has_chapters(self) -> bool:
        stated = sum(block.role is Role.CHAPTER for block in self.blocks)
        headings = [self.labels[index] for index in (*self._marked, *self._taken)]
        chapters = [
            label
            for label in headings
            if label.kind in ("", "chapter")
            if not any(pattern(name).fullmatch(label.line) for name in ("contents", "apparatus"))
        ]
        return stated + len(chapters) > 1 or any(label.kind for label in chapters)

    def _word(self, index: int) -> Hashable:
        return self.labels[index].word

    def _numbering(self, index: int) -> Hashable:
        label = self.labels[index]
        return label.word, label.numerals, label.ornament, bool(label.title)

    def _look(self, index: int) -> Hashable:
        label = self.labels[index]
        return self.blocks[index].prominent, label.ornament, label.line.isupper()

    def _gaps(self, series: Series) -> list[int]:
        ends = [*series[1:], len(self.blocks)]
        return [
            self._before[end] - self._before[at + 1] for at, end in zip(series, ends, strict=True)
        ]

    def _spacing(self, series: Series) -> float:
        gaps = self._gaps(series)
        return median(gaps[:-1] or gaps)

    def _opens(self, index: int) -> bool:
        """Whether it stands before the first prose of the book, or straight under a heading."""
        previous = self.blocks[index - 1]
        return index <= self._first_prose or previous.level > 0 or index - 1 in self._taken

    def _leads(self, index: int) -> bool:
        """Whether it could be the first chapter's heading, after a prologue if there is one."""
        named = (n for n in (*self._marked, *self._taken) if self.labels[n].kind == "opening")
        return self._opens(index) or any(n < index for n in named)

    def _is_at_edge(self, index: int) -> bool:
        return min(self._before[index], self._before[-1] - self._before[index]) < APPARATUS_WORDS

    def _is_announced(self, index: int) -> bool:
        """As a sign's words are after a colon, or a letter's signature after a comma."""
        previous = self.blocks[index - 1]
        return not previous.level and previous.text.rstrip("*").endswith((":", ","))

    def worded(self) -> Iterator[Series]:
        """Lines that say "Chapter" or the like."""
        for group in _groups((n for n, label in self.labels.items() if label.kind), self._word):
            marked = Counter(self.labels[n].number for n in group if n not in self._free)
            sure = {self.labels[n].number for n in group if is_sure(self.labels[n])}
            possible = [n for n in group if _could_head(self.labels[n])]
            numbers = {self.labels[n].number for n in possible} | sure | marked.keys()
            usual = Counter(self.labels[n].numerals for n in group).most_common(1)[0][0]
            series, last = [], 0
            for index in group:
                label = self.labels[index]
                number = label.number
                if index not in self._free:
                    last = number or last
                    continue
                if is_sure(label):
                    # A character's own book may have a Chapter One.
                    taken = marked.total() > 1 and marked[number]
                    unlike = label.numerals != usual and number is not None and number <= last
                    heads = not (taken or unlike) or number == last + 1
                elif number is None:
                    heads = _could_head(label) and not label.is_named and len(possible) > 1
                else:
                    beside = {number - 1, number + 1} & numbers
                    heads = _could_head(label) and number not in sure and bool(beside)
                if heads:
                    series.append(index)
                    last = number or last
            yield series
        yield [
            index
            for index in sorted(self._free)
            if not (line := self.labels[index].line)[:1].islower() and self._is_at_edge(index)
            if pattern("contents").fullmatch(line) or pattern("apparatus").fullmatch(line)
        ]

    def shaped(self, shape: str) -> Series:
        """Lines like the author's example, in which # is any number and * any text."""
        parts = re.split(r"([#*])", " ".join(re.sub(r"\*+", "*", shape).split()))
        wild = {"#": r"(?:\d+|[ivxlc]+|[a-z]+(?:-[a-z]+)?)", "*": ".*"}
        if parts.count("*") > 3:
            raise InputError(f"--headings {shape!r} has more than three of *, which is the limit.")
        like = re.compile("".join(wild.get(part) or re.escape(part) for part in parts), re.I)
        series = [n for n in sorted(self._free) if like.fullmatch(unmarked(self.blocks[n].text))]
        if not series:
            raise InputError(
                f"no line of the manuscript is like --headings {shape!r}. Give a whole heading, "
                "with # for its number and * for any text."
            )
        return series

    def numbered(self) -> list[Series]:
        """Lines that only count: 1, 2, 3, with a title or without."""
        found = []
        counting = (
            n
            for n in self._free
            if (label := self.labels[n]).number is not None and not label.word
            if _could_head(label) and not self._is_announced(n)
        )
        chaptered = self.has_chapters
        for group in _groups(counting, self._numbering):
            series: Series = []
            for run in self._counts(self._unlisted(group)):
                labels = [self.labels[index] for index in run]
                spoken = 2 * sum(map(_is_sentence, labels)) > len(run)
                opens, spacing = self._opens(run[0]) and not chaptered, self._spacing(run)
                apart = spacing >= NUMBERED_GAP and (opens or not spoken)
                from_one = (labels[0].number or 0) <= 2 or not chaptered
                if run[1:] and from_one and (apart or (opens and spacing > 0 and not spoken)):
                    series += run
                elif series and labels[0].number == 1 and not run[1:] and self._opens(run[0]):
                    series += run  # the only one of its part
            found.append(sorted(series))
        return found

    def _unlisted(self, group: Series) -> Series:
        """Without the items of lists and countdowns, which follow one another directly."""
        listed = set()
        for a, b in pairwise(group):
            step = (self.labels[b].number or 0) - (self.labels[a].number or 0)
            if b == a + 1 and abs(step) == 1:
                # The first chapter's heading may come straight after the last line of the contents.
                listed |= {a} if step == -1 and self._opens(b) else {a, b}
        return [index for index in group if index not in listed]

    def _counts(self, group: Series) -> list[Series]:
        """Rising runs of numbers. One may skip a number, and another may lie inside it."""
        runs: list[Series] = []
        waiting: dict[int, list[Series]] = defaultdict(list)
        for index in group:
            number = self.labels[index].number or 0
            open_runs = waiting[number] or (waiting[number - 1] if number > 2 else [])
            if open_runs[1:] and self._is_over(open_runs[-1], index):
                open_runs.pop()
            if open_runs:
                run = open_runs.pop()
            else:
                runs.append(run := [])
            run.append(index)
            waiting[number + 1].append(run)
        return runs

    def _is_over(self, run: Series, index: int) -> bool:
        if not run[1:]:
            return not self._opens(run[0])
        last_gap = self._before[run[-1]] - self._before[run[-2]]
        return last_gap < NUMBERED_GAP < self._before[index] - self._before[run[-1]]

    def lookalikes(self) -> list[Series]:
        """The likeliest series of short lines that are set alike, such as names in capitals."""
        short = [n for n in self._free if _could_be_title(self.labels[n], self.blocks[n])]
        short = [n for n in short if not self._is_announced(n)]
        counted = (n for n in short if self.labels[n].word and self.labels[n].number is not None)
        worded: Series = []
        for group in sorted(_groups(counted, self._numbering), key=len):
            spacing = self._spacing(group)
            opens = self._opens(group[0]) and spacing > 0
            if group[1:] and (opens or (group[2:] and spacing >= NUMBERED_GAP)):
                worded = group
        found = []
        for group in _groups(short, self._look):
            series = self._firsts(group)
            label, spacing = self.labels[series[0]], self._spacing(series)
            set_off = self.blocks[series[0]].prominent or bool(label.ornament)
            loud = set_off or label.line.isupper()
            if self._leads(series[0]) and len(series) >= (2 if set_off else 3):
                if spacing >= (UNNUMBERED_GAP / 10 if set_off else UNNUMBERED_GAP):
                    found.append((not set_off, not loud, series))
            elif loud and series[2:] and spacing >= LATE_GAP:
                found.append((True, True, series))
        alike = min(found)[2] if found else []
        # "March 3" and "March 9" may be only some of a series of dates.
        dated = set(worded) < set(alike) and all(self.labels[n].number for n in alike)
        return list(filter(None, [alike if dated else worded or alike]))

    def _firsts(self, group: Series) -> Series:
        """One line of each cluster: the first, except under a title page, where it is the last."""
        clusters: list[Series] = []
        for index in group:
            if clusters and index == clusters[-1][-1] + 1:
                clusters[-1].append(index)
            else:
                clusters.append([index])
        while clusters[1:] and clusters[1][0] <= self._first_prose:
            del clusters[0]
        usual = int(median(map(len, clusters[1:] or clusters)))
        clusters[0] = clusters[0][-usual:]
        # A signature or an item of a list has other unfinished lines after it.
        clusters[1:] = [one for one in clusters[1:] if self._begins_prose(one[0] + usual)]
        firsts = [cluster[0] for cluster in clusters]
        gaps = zip(firsts, self._gaps(firsts), clusters, strict=True)
        return [index for index, gap, cluster in gaps if gap > 5 * len(cluster)] or firsts[:1]

    def _begins_prose(self, index: int) -> bool:
        block = next((block for block in self.blocks[index : index + 3] if block.text), None)
        return block is not None and (is_prose(block) or not could_be_title(block.text[-60:]))

    def lone_number(self) -> list[Series]:
        numbers = [n for n in self._free if self.labels[n].number and not self.labels[n].word]
        numbers = [n for n in numbers if not self.labels[n].title]
        if len(numbers) != 1 or _is_sentence(self.labels[numbers[0]]):
            return []
        (index,) = numbers
        apart = min(self._before[index], *self._gaps(numbers)) >= LONE_GAP
        return [numbers] if self._opens(index) or (apart and not self._is_announced(index)) else []


def _groups(indexes: Iterable[int], key: Callable[[int], Hashable]) -> list[Series]:
    groups: dict[Hashable, Series] = defaultdict(list)
    for index in sorted(indexes):
        groups[key(index)].append(index)
    return list(groups.values())


def _could_head(label: Label) -> bool:
    """ "Book two—the blue one—lay open" begins as a heading does, and goes on as a sentence."""
    runs_on = label.title[:1].islower() and (label.mark in ("", ",") or _is_sentence(label))
    return not runs_on and not (label.number is None and _is_sentence(label))


def _is_sentence(label: Label) -> bool:
    """ "Three." is somebody's answer, where "III." and "3." are numbers."""
    if label.line.isupper() or not re.search(r"""[.!?…,;—]["'”’»]?$""", label.line):
        return False
    return not in_title_case(label.title) if label.title else label.numerals in ("words", "")


def _could_be_title(label: Label, block: Block) -> bool:
    line = label.line
    loud = block.prominent or label.ornament
    asks = line[-1:] == "?" and line.istitle() and " " in line
    ending = line[-1:].isalnum() or asks or line[-1:] in (")?!." if loud or line.isupper() else ")")
    cased = loud or line.isupper() or not line[:1].islower()
    shouted = line[-1:] in "!." and not loud and count_words(line) > 6
    opening = line[:1].isalnum() and not pattern("the_end").fullmatch(line)
    return len(line) <= LONGEST_TITLE and bool(opening and ending and cased) and not shouted
