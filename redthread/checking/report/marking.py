"""The manuscript as a DOCX, with each finding as a comment on its words."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from redthread.checking.places import further_places, place_of
from redthread.checking.review import Review
from redthread.checking.waivers import finding_id
from redthread.decoding import read_bytes
from redthread.manuscript.blocks import Block
from redthread.manuscript.edition import Chapter, Edition, one_line
from redthread.manuscript.export import as_docx
from redthread.manuscript.formats.archive import Archive
from redthread.manuscript.formats.word import main_part
from redthread.manuscript.formats.word_comments import Comment, WordFile, skeleton, skeleton_offsets
from redthread.manuscript.inline import has_asides, marked, shown_in
from redthread.phrasing import shortened
from redthread_core import Finding, Related

#: An inconsistency with no more other places than this gets a comment at each.
PLACES = 20


def marked_docx(review: Review, paths: Sequence[Path]) -> bytes:
    """A copy of the one DOCX that was checked, or else a new one made from the text."""
    own = [n for n, section in enumerate(review.sections, 1) if section.file == paths[0]]
    if own and not paths[1:] and (original := _docx_at(paths[0])):
        file = WordFile(original)
        layout = _Layout(review, own, file, same=True)
    else:
        file = WordFile(Archive(as_docx(_edition(review)), str(paths[0])))
        layout = _Layout(review, range(1, len(review.sections) + 1), file, same=False)
    there = Counter(
        found for text in file.clear_our_comments() for found in re.findall(r"\[(\w{6})\]", text)
    )
    comments = []
    for finding in review.findings:
        if there[finding_id(finding)]:
            there[finding_id(finding)] -= 1
            continue
        text = review.sections[finding.scene - 1].text
        span = finding.span if finding.quote else next(iter(text.sentences), None)
        places = [Related(finding.scene, span.text, span.start)] if span else []
        if anchor := next(filter(None, map(layout.anchor, (*places, *finding.related))), None):
            comments.append(Comment(*anchor, tuple(_lines(review, finding))))
            others = further_places(finding)
            again = (f"Here too. {finding.message} [{finding_id(finding)}]",)
            anchors = map(layout.anchor, others if len(others) <= PLACES else ())
            comments += (Comment(*other, again) for other in anchors if other and other != anchor)
    return file.with_comments(comments)


def _docx_at(path: Path) -> Archive | None:
    if not (content := read_bytes(path)).startswith(b"PK\x03\x04"):
        return None
    archive = Archive(content, str(path))
    return archive if main_part(archive) in archive.members else None


def _lines(review: Review, finding: Finding) -> Iterator[str]:
    grave = " (blocking)" * finding.blocks
    yield f"{review.registry.kinds[finding.kind].name}{grave}. {review.worded(finding)}"
    if review.focus and finding.scene not in review.focus and finding.span:
        later = place_of(finding)
        yield f"The later passage, in {review.scene_name(finding.scene)}: {_cited(review, later)}"
    others = further_places(finding)
    for other in finding.related[: len(finding.related) - len(others)]:
        yield f"Compare {review.scene_name(other.scene)}: {_cited(review, other)}"
    if names := list(dict.fromkeys(review.scene_name(other.scene) for other in others)):
        yield shortened(f"Also in {'; '.join(names)}.", 400)
    yield f"[{finding_id(finding)}]"


def _cited(review: Review, place: Related) -> str:
    return shortened(review.in_context(place), 400)


def _shown(block: Block, verbatim: bool) -> list[tuple[int, int, bool]]:
    """A text file's links and the like are part of its words."""
    whole = verbatim and has_asides(block.text)
    return [(0, len(block.text), False)] if whole else shown_in(block.text)


def _edition(review: Review) -> Edition:
    def scene(number: int) -> tuple[str, tuple[str, ...]]:
        section = review.sections[number - 1]
        return one_line(section.title), tuple(
            one_line(
                marked((b.text[start:end], i) for start, end, i in _shown(b, section.verbatim))
            )
            for b in section.blocks
        )

    headed = any(section.chapter for section in review.sections)
    chapters = [
        Chapter(one_line(one.part), one_line(first.chapter), tuple(map(scene, one.scenes)))
        for one in review.chapters
        for first in [review.sections[one.scenes[0] - 1]]
    ]
    if not headed:
        chapters = [Chapter("", "", tuple(s for chapter in chapters for s in chapter.scenes))]
    return Edition(one_line(review.title), "", "", review.words, tuple(chapters))


class _Layout:
    """Where each paragraph of the scenes lies in the file."""

    def __init__(self, review: Review, scenes: Sequence[int], file: WordFile, same: bool) -> None:
        self._sections, self._same = review.sections, same
        #: By scene and block: the paragraph's number, and where in its skeleton the block begins.
        self._places: dict[tuple[int, int], tuple[int, int]] = {}
        self._offsets: dict[tuple[int, int], list[int]] = {}
        skeletons, number, resume = file.skeletons(), 0, 0
        for scene in scenes:
            for index, block in enumerate(review.sections[scene - 1].blocks):
                if not (wanted := skeleton(self._kept(scene, index))):
                    continue
                if same:  # line breaks make several blocks of one paragraph
                    number, resume = block.line, resume * (block.line == number)
                    start = max(0, skeletons[number].find(wanted, resume))
                else:
                    later = range(number + 1, len(skeletons) + 1)
                    number, start = next((n for n in later if skeletons[n] == wanted), number), 0
                self._places[scene, index], resume = (number, start), start + len(wanted)

    def anchor(self, place: Related) -> tuple[tuple[int, int], tuple[int, int]] | None:
        ends = (place.start, place.start + len(place.quote))
        first, last = (self._letter(place.scene, offset) for offset in ends)
        return (first, max(first, (last[0], max(0, last[1] - 1)))) if first and last else None

    def _letter(self, scene: int, offset: int) -> tuple[int, int] | None:
        if not scene:
            return None
        index, within = self._sections[scene - 1].block_at(offset)
        if (place := self._places.get((scene, index))) is None:
            return None
        if (scene, index) not in self._offsets:
            self._offsets[scene, index] = skeleton_offsets(self._kept(scene, index))
        return place[0], place[1] + bisect_left(self._offsets[scene, index], within)

    def _kept(self, scene: int, index: int) -> str:
        """A block's text, with spaces for whatever the file lacks."""
        section = self._sections[scene - 1]
        block, pieces, at = section.blocks[index], [], 0
        if self._same:
            return block.text
        for start, end, _ in _shown(block, section.verbatim):
            pieces.append(" " * (start - at) + block.text[start:end])
            at = end
        return "".join(pieces)
