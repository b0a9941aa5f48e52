"""What stands before and after the story. When in doubt, it is prose."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from attrs import evolve

from redthread.manuscript.blocks import Block, Role
from redthread.manuscript.inline import unmarked
from redthread.manuscript.omissions import Aside, Omissions
from redthread.manuscript.structure.labels import LONGEST_HEADING, could_be_title, pattern
from redthread.manuscript.structure.stretches import TYPED, Stretch

#: Anything longer than these is taken for part of the story.
TITLE_PAGE_WORDS, APPARATUS_WORDS, IMPRINT_WORDS, LINE_WORDS = 300, 2500, 120, 20
#: Acknowledgements and the like are back matter if no more than this share of the text follows.
BACK_SHARE = 0.1
_SENTENCE_END = re.compile(r"""[.!?:…—。！？]["'”’»」)*_\s]*$""")


def without_gutenberg(blocks: Sequence[Block]) -> Sequence[Block]:
    """Project Gutenberg marks where its own header ends and its licence begins."""
    start, end = (
        next((n for n, b in enumerate(blocks) if pattern(mark).match(b.text[:100])), default)
        for mark, default in (("gutenberg_start", -1), ("gutenberg_end", len(blocks)))
    )
    return [
        block
        if start < n < end or block.role in (Role.NAME, Role.FOLDER)
        else evolve(block, aside=Aside.FRONT_MATTER if n <= start else Aside.BACK_MATTER)
        for n, block in enumerate(blocks)
    ]


def _is_imprint(block: Block) -> bool:
    if block.role is Role.TITLE_PAGE or pattern("byline").fullmatch(block.text.strip("*_")):
        return True
    short = block.words <= IMPRINT_WORDS
    return short and not _is_speech(block) and bool(pattern("imprint").search(block.text))


def _is_speech(block: Block) -> bool:
    return block.text[:1] in "“\"‘'«„—"


def is_prose(block: Block) -> bool:
    if not block.text or _is_imprint(block):
        return False
    if pattern("debris").search(block.text[:200]):
        return True  # to be reported, not passed over
    words = block.words
    if words <= LINE_WORDS // 2 and pattern("dedication").fullmatch(block.text.strip("*_")):
        return False
    finished = _SENTENCE_END.search(block.text[-40:])
    return words > LINE_WORDS or bool(finished and (words > 3 or _is_speech(block)))


def _words(blocks: Iterable[Block]) -> int:
    return sum(block.words for block in blocks)


def _is_apparatus(stretch: Stretch) -> bool:
    line, texts = stretch.label.line, stretch.texts
    if pattern("contents").fullmatch(line):
        return all(len(block.text) <= LONGEST_HEADING and not _is_speech(block) for block in texts)
    # Deep in a project's draft, any name may be a scene's.
    nested = stretch.is_implied and stretch.tier > 1 and pattern("apparatus").fullmatch(line)
    if nested or pattern("doubtful_apparatus").fullmatch(line):
        return all(
            pattern("dedication").fullmatch(block.text.strip("*_")) or not is_prose(block)
            for block in texts
        ) or any(map(_is_imprint, texts))
    speaks = sum(map(_is_speech, texts)) > (0 if stretch.tier >= TYPED else 2)
    return (
        bool(pattern("apparatus").fullmatch(line))
        and not speaks
        and _words(texts) < APPARATUS_WORDS
    )


def _is_preliminary(stretch: Stretch) -> bool:
    unnamed = stretch.is_implied or not stretch.label.line or stretch.heading.line <= 1
    brief = stretch.label.could_name_a_book and _words(stretch.blocks) <= TITLE_PAGE_WORDS
    return stretch.label.kind == "opening" or (unnamed and brief)


class Matter:
    """Takes the front and back matter out of a book, and finds its title there."""

    def __init__(self, omissions: Omissions) -> None:
        self._omissions = omissions
        self.title = ""

    def story(self, stretches: list[Stretch]) -> list[Stretch]:
        told = [
            n
            for n, s in enumerate(stretches)
            if any(map(is_prose, s.blocks)) and not _is_apparatus(s)
        ]
        if not told:
            return stretches
        first, last = told[0], told[-1]
        titles = {s.label.line.casefold() for s in stretches if s.heading.role is Role.TITLE}
        if len(titles) == 1:  # otherwise the style is being used for chapters
            for stretch in stretches[: first + 1]:
                if stretch.heading.role is Role.TITLE and stretch.label.could_name_a_book:
                    self._take_title(stretch)
        # A dedication or the contents may come after an epigraph or a preface.
        body = next((n for n in told if not _is_preliminary(stretches[n])), first)
        kept = self._after_front(stretches, body)
        self._trim_opening(stretches[first])
        left = total = sum(_words(stretches[n].blocks) for n in told)
        for n, stretch in enumerate(stretches[body:], body):
            ends = n > last and pattern("the_end").fullmatch(stretch.label.line)
            if ends or (left <= BACK_SHARE * total and _is_apparatus(stretch)):
                self._omit_whole(Aside.BACK_MATTER, stretch)
                continue
            if n < last and stretch.is_implied and _is_title_page(stretch, stretches[n + 1]):
                self._omit(Aside.FRONT_MATTER, stretch, stretch.blocks)
                stretch.blocks = []
            left = 0 if n >= last else left - _words(stretch.blocks)
            kept.append(stretch)
        final = next(stretch for stretch in reversed(kept) if stretch.texts)
        if pattern("the_end").fullmatch((ending := final.texts[-1]).text.strip("*_ ")):
            self._omit(Aside.BACK_MATTER, final, [ending])
            final.blocks = [block for block in final.blocks if block is not ending]
        return kept

    def _take_title(self, stretch: Stretch) -> None:
        """Its text stays where it is, under no heading."""
        self.title = self.title or stretch.label.line
        self._omit(Aside.FRONT_MATTER, stretch, [stretch.heading])
        stretch.heading = Block("", stretch.heading.line, 1, role=Role.NAME)
        stretch.label = evolve(stretch.label, line="", title="")

    def _after_front(self, stretches: list[Stretch], first: int) -> list[Stretch]:
        """Those of the stretches before the first prose that are not front matter."""
        later = Counter(key for s in stretches for key in _keys(s))
        peers = Counter(s.tier for s in stretches if s.label.is_bare and not s.is_implied)
        kept, listing = [], False
        for stretch, following in pairwise(stretches[: first + 1]):
            later.subtract(_keys(stretch))
            texts, contents = stretch.texts, pattern("contents").fullmatch(stretch.label.line)
            unnamed = stretch.is_implied or not stretch.label.line
            titular = stretch.label.is_bare or (stretch.label.could_name_a_book and not self.title)
            numbered = stretch.label.kind or not (unnamed or titular)
            fewest = 2 if following.tier > stretch.tier else 3
            one_of_many = (
                not unnamed and peers[stretch.tier] >= fewest and not any(map(_is_imprint, texts))
            )
            if _is_apparatus(stretch):
                self._omit_whole(Aside.CONTENTS if contents else Aside.FRONT_MATTER, stretch)
            elif any(map(is_prose, texts)):
                kept.append(stretch)
            elif any(later[key] > 0 for key in _keys(stretch)) and (listing or not texts[1:]):
                self._omit_whole(Aside.CONTENTS, stretch)
            elif not texts or numbered or one_of_many or _words(texts) > TITLE_PAGE_WORDS:
                kept.append(stretch)
            else:
                if unnamed:
                    self.title = self.title or _title_among(texts)
                self.title = self.title or stretch.label.line * (not unnamed)
                self._omit_whole(Aside.FRONT_MATTER, stretch)
            listing |= bool(contents)
        return kept

    def _trim_opening(self, stretch: Stretch) -> None:
        """A title page may share its stretch with an epigraph, or with a story of no chapters."""
        texts = stretch.texts
        lead = texts[: next(n for n, block in enumerate(texts) if is_prose(block))]
        if pattern("contents").fullmatch(stretch.label.line) and lead[1:]:
            self._omit(Aside.CONTENTS, stretch, [stretch.heading, *lead])
            stretch.label = evolve(stretch.label, line="", title="")
        elif stretch.label.could_name_a_book and _words(lead) <= TITLE_PAGE_WORDS:
            lead = lead[: max((n + 1 for n, b in enumerate(lead) if _is_imprint(b)), default=0)]
            if lead and (stretch.is_implied or not stretch.label.line):
                self.title = self.title or _title_among(lead)
            self._omit(Aside.FRONT_MATTER, stretch, lead)
        else:
            return
        if lead:
            stretch.blocks = stretch.blocks[stretch.blocks.index(lead[-1]) + 1 :]

    def _omit(self, what: Aside, stretch: Stretch, blocks: Iterable[Block]) -> None:
        for block in blocks:
            if block.text:
                self._omissions.add(what, stretch.document.place, block.text)

    def _omit_whole(self, what: Aside, stretch: Stretch) -> None:
        heading = Block("" if stretch.is_implied else stretch.label.line, 0)
        self._omit(what, stretch, [heading, *stretch.blocks])


def _keys(stretch: Stretch) -> list[object]:
    """What a line of the contents has in common with the heading that it stands for."""
    label = stretch.label
    if stretch.is_implied or not label.line:
        return []
    return [(label.word, label.number) if not label.is_bare else label.line.casefold()]


def _title_among(blocks: Sequence[Block]) -> str:
    """The line above the author's name, or else the first."""
    named = (
        n
        for n, block in enumerate(blocks)
        if n and re.match(r"(?i)\W*(?:by|a novel)\b", block.text)
    )
    line = unmarked(blocks[next(named, 1) - 1].text)
    return line if could_be_title(line) and not _is_imprint(Block(line, 0)) else ""


def _is_title_page(stretch: Stretch, following: Stretch) -> bool:
    """Some authors head every chapter's file with the book's title and their name."""
    own = following.document is stretch.document and not following.is_implied
    texts = stretch.texts
    return own and any(map(_is_imprint, texts)) and not any(map(is_prose, texts))
