"""Narrow a review to the chapters, the kinds or the new findings that an author asks for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from attrs import evolve, field, frozen

from redthread.checking.chapters import chapter_called, chapters_in
from redthread.checking.places import further_places, is_usage, place_of, span_of
from redthread.checking.review import Review
from redthread.manuscript.drafts import KEPT, sentence_marks, share_kept
from redthread.manuscript.reading import Manuscript, one_or_more
from redthread.manuscript.structure.labels import label_of
from redthread.monitor import Monitor
from redthread_core import Finding


def _chapter_names(chapters: str | int | Sequence[str | int]) -> tuple[str, ...]:
    return tuple(map(str, [chapters] if isinstance(chapters, str | int) else chapters))


def _file(path: str | Path | None) -> Path | None:
    return Path(path) if path else None


@frozen
class Focus:
    #: Each by its number, or by words of its heading.
    chapters: tuple[str, ...] = field(default=(), converter=_chapter_names)
    #: Each by its id or its name, or a family such as "consistency".
    kinds: tuple[str, ...] = field(default=(), converter=one_or_more)
    #: The whole book, where what is checked is only a chapter of it.
    against: Path | None = field(default=None, converter=_file)
    #: Whether to compare with the draft that was checked last, and to remember this one.
    compare: bool = False
    #: Whether to keep only what that draft did not have.
    new: bool = False


WHOLE = Focus()


def set_into(book: Manuscript, part: Manuscript, monitor: Monitor) -> tuple[Manuscript, range]:
    """The book with `part` in place of the chapters that it revises, or else where it belongs."""
    marks, chapters = sentence_marks(s.text for s in part.sections), chapters_in(book.sections)
    titles = {section.chapter for section in part.sections}
    revised = [
        chapter
        for chapter in chapters
        if share_kept(sentence_marks(book.sections[n - 1].text for n in chapter.scenes), marks)
        >= KEPT
    ]
    if not revised:
        numbers = {label_of(title).number for title in titles} - {None}
        headed = [c for c in chapters if c.title in titles or label_of(c.title).number in numbers]
        revised = headed if len(headed) <= len(titles) else []
    gone = {number for chapter in revised for number in chapter.scenes}
    start = min(gone, default=len(book.sections) + 1) - 1
    where = f"in place of {', '.join(c.title for c in revised)}" if revised else "after the end"
    monitor.notice(f"{part.title} is read {where} of {book.title}.")
    heading = revised[0].title if revised else part.title
    own = (evolve(section, chapter=section.chapter or heading) for section in part.sections)
    later = (s for n, s in enumerate(book.sections, 1) if n > start and n not in gone)
    whole = evolve(book, sections=(*book.sections[:start], *own, *later))
    return whole, range(start + 1, start + 1 + len(part.sections))


def in_chapters(review: Review, wanted: Collection[str]) -> Review:
    scenes = {n for one in wanted for n in chapter_called(one, review.chapters).scenes}
    return in_scenes(review, scenes)


def in_scenes(review: Review, scenes: Collection[int]) -> Review:
    """With what is wrong there, and what later scenes have against it."""
    found: dict[int, list[Finding]] = {}
    for finding in review.findings:
        if is_usage(finding):
            finding = _moved_into(scenes, finding)
        others = () if is_usage(finding) else (other.scene for other in finding.related)
        if finding.scene in scenes or any(scene in scenes for scene in others):
            found.setdefault(finding.scene, []).append(finding)
    verdicts = (
        evolve(verdict, findings=tuple(found.get(n, ())), waived=verdict.waived * (n in scenes))
        for n, verdict in enumerate(review.verdicts, 1)
    )
    return evolve(review, verdicts=tuple(verdicts), focus=frozenset(scenes))


def _moved_into(scenes: Collection[int], finding: Finding) -> Finding:
    """The same inconsistency, with only those of its places that are in some scenes."""
    every = (place_of(finding), *further_places(finding))
    if not (places := [place for place in every if place.scene in scenes]):
        return finding
    here, related = places[0], (finding.related[0], *places[1:])
    return evolve(
        finding, scene=here.scene, span=span_of(here), correction=here.correction, related=related
    )


def keeping(review: Review, wanted: Callable[[Finding], bool]) -> Review:
    verdicts = (evolve(v, findings=tuple(filter(wanted, v.findings))) for v in review.verdicts)
    return evolve(review, verdicts=tuple(verdicts), sifted=True)
