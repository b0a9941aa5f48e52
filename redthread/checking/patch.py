"""The repairs that need no model, as a unified diff. Nothing is applied."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher, unified_diff
from itertools import groupby

from attrs import evolve

from redthread.checking.places import is_usage, place_of
from redthread.checking.review import Review
from redthread.decoding import read_text
from redthread.manuscript.blocks import Block
from redthread.manuscript.structure.sections import Section
from redthread_core import Edit, Finding, Related, Scene, Text
from redthread_core.ladder import Judged, Ladder
from redthread_core.runner import Runner
from redthread_core.verdict import Verdict

#: Dearer rungs delete what rewording could not save. That choice is the author's.
DEAREST_RUNG = 9
_TOKEN = re.compile(r"[^\W_]+|\s+|\S")


def patch(review: Review) -> Iterator[str]:
    runner = Runner(review.registry)
    cheap = runner.registry.only(
        lambda rung: rung.cost <= DEAREST_RUNG and "usage" not in rung.handles
    )
    usages, repaired = _usages_mended(review), []
    reported = {finding.kind for finding in review.findings if not is_usage(finding)}

    def is_wanted(finding: Finding) -> bool:
        return finding.kind in reported or (finding.blocks and not review.sifted)

    def recheck(edited: Scene) -> Verdict:
        verdict = runner.judge(edited, author=review.author)
        return evolve(verdict, findings=tuple(filter(is_wanted, verdict.findings)))

    for scene, verdict in zip(review.scenes, review.verdicts, strict=True):
        if raw := usages.get(scene.number):
            scene = evolve(scene, text=Text(raw))
            verdict = Verdict() if all(map(is_usage, verdict.findings)) else recheck(scene)
        if verdict.findings:
            scene = Ladder(cheap, recheck, author=review.author).climb(Judged(scene, verdict)).scene
        repaired.append([paragraph.text for paragraph in scene.text.paragraphs])
    for file, group in groupby(
        zip(review.sections, repaired, strict=True), key=lambda pair: pair[0].file
    ):
        pairs = [pair for pair in group if pair[0].blocks]
        if pairs and pairs[0][0].in_lines:
            old = re.findall(r".*\n|.+", read_text(file, pairs[0][0].encoding))
            new = list(old)
            for section, paragraphs in reversed(pairs):
                _apply(section, paragraphs, new)
        else:
            old = [f"{block.text}\n" for section, _ in pairs for block in section.blocks]
            new = [f"{paragraph}\n" for _, paragraphs in pairs for paragraph in paragraphs]
        for line in unified_diff(old, new, str(file), str(file), n=1):
            yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _usages_mended(review: Review) -> dict[int, str]:
    """The text of each scene in which a rarer form can safely be put right."""
    edits: dict[int, list[Edit]] = {}
    for finding in filter(is_usage, review.findings):
        for place in (place_of(finding), *finding.related):
            if place.correction is not None:
                edits.setdefault(place.scene, []).extend(_least(place, place.correction))
    mended = {}
    for number, own in edits.items():
        raw, pieces, at = review.sections[number - 1].text.raw, list[str](), 0
        for edit in sorted(own, key=lambda edit: (edit.start, edit.end)):
            if edit.start >= at:
                pieces += raw[at : edit.start], edit.replacement
                at = edit.end
        mended[number] = "".join((*pieces, raw[at:]))
    return mended


def _least(place: Related, correction: str) -> Iterator[Edit]:
    """Only the letters that differ, since two findings may be at one word."""
    for change, first, last, start, end in SequenceMatcher(
        None, place.quote, correction
    ).get_opcodes():
        if change != "equal":
            yield Edit(place.start + first, place.start + last, correction[start:end])


def _apply(section: Section, paragraphs: list[str], lines: list[str]) -> None:
    blocks = section.blocks
    changes = SequenceMatcher(None, [block.text for block in blocks], paragraphs, autojunk=False)
    for change, first, last, start, end in reversed(changes.get_opcodes()):
        old, new = blocks[first:last], paragraphs[start:end]
        if change == "equal" or not old:
            continue
        if section.verbatim:
            top, bottom = old[0].line - 1, old[-1].line + len(old[-1].wraps)
            bottom += not new and lines[bottom : bottom + 1] == ["\n"]
            lines[top:bottom] = [f"{line}\n" for line in "\n\n".join(new).splitlines()]
        elif len(new) in (0, len(old)):
            for block, paragraph in reversed([*zip(old, new or [""] * len(old), strict=True)]):
                _apply_within_markup(block, paragraph, lines)


def _apply_within_markup(block: Block, paragraph: str, lines: list[str]) -> None:
    """Change only words that stand together in the source, so that no link or comment is lost."""
    top, bottom = block.line - 1, block.line + len(block.wraps)
    source = "".join(lines[top:bottom])
    typed, old, new = (list(_TOKEN.finditer(text)) for text in (source, block.text, paragraph))
    typed_words, old_words, new_words = ([t[0].strip() for t in one] for one in (typed, old, new))
    same = SequenceMatcher(None, old_words, typed_words, autojunk=False).get_matching_blocks()
    places = {at + n: to + n for at, to, size in same for n in range(size)}
    changes = SequenceMatcher(None, old_words, new_words, autojunk=False).get_opcodes()
    for change, first, last, start, end in reversed(changes):
        # What is only inserted goes before the token that it precedes.
        found = [places.get(index, -2) for index in range(first, max(last, first + 1))]
        if change == "equal" or found[0] < 0 or found != [*range(found[0], found[0] + len(found))]:
            continue
        words = "".join(token[0] for token in new[start:end])
        cut = typed[found[0]].start()
        source = source[:cut] + words + source[typed[found[-1]].end() if last > first else cut :]
    bottom += not source.strip() and lines[bottom : bottom + 1] == ["\n"]
    lines[top:bottom] = source.splitlines(keepends=True) if source.strip() else []
