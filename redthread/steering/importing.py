"""Turn a manuscript into committed scenes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from attrs import evolve

from redthread.checking.cast import infer_people
from redthread.checking.voice import infer_voice
from redthread.language import guess_language
from redthread.manuscript.reading import Manuscript
from redthread.manuscript.structure import Section, chapter_title
from redthread.planning.scenes import mentioned
from redthread.run.folder import Run
from redthread.run.plan_files import SCENE_WORDS
from redthread.run.revisions import revise
from redthread.steering.arranging import fresh_ids
from redthread.steering.edits import edited
from redthread_core import Plan, SceneSpec, Story, Text, Voice, count_words
from redthread_core.attempt import Candidate, Desk, Draft

#: A scene's cast is the people that it names most, up to this many.
PRESENT = 4


def scenes_of(manuscript: Manuscript) -> list[Section]:
    """Its scenes, with any that is longer than a plan allows cut at paragraph ends."""
    found = []
    for section in (section for section in manuscript.sections if section.text.words):
        paragraphs = [paragraph.text for paragraph in section.text.paragraphs]
        size = (
            SCENE_WORDS[-1] // 2 if section.text.word_count > SCENE_WORDS[-1] else SCENE_WORDS[-1]
        )
        ends = zip(accumulate(map(count_words, paragraphs)), paragraphs, strict=True)
        for index, (_, part) in enumerate(groupby(ends, key=lambda pair: (pair[0] - 1) // size)):
            text = Text("\n\n".join(paragraph for _, paragraph in part))
            found.append(
                evolve(section, text=text, opens_chapter=section.opens_chapter and not index)
            )
    return found


def plan_of(title: str, sections: Sequence[Section], premise: str) -> Plan:
    texts = [section.text for section in sections]
    language = guess_language(" ".join(text.raw[:2000] for text in texts[:10]))
    voice = evolve(infer_voice(texts) or Voice(), language=language)
    story = Story(premise, title, voice=voice, cast=infer_people(texts), own_schedule=True)
    return Plan(story, tuple(_specs(sections, story, fresh_ids(()), 0)))


def _specs(
    sections: Sequence[Section], story: Story, ids: Iterator[str], chapter: int
) -> Iterator[SceneSpec]:
    file = None
    for section in sections:
        opens, file = section.opens_chapter or section.file != file, section.file
        chapter += opens
        people = [c for c in story.cast if c.name in mentioned(section.text.raw, story)]
        people.sort(key=lambda c: -len(re.findall(re.escape(c.short_name), section.text.raw)))
        yield SceneSpec(
            next(ids),
            min(max(section.text.word_count, SCENE_WORDS[0]), SCENE_WORDS[-1]),
            chapter,
            chapter_title(section.chapter) if opens else "",
            cast=tuple(character.name for character in people[:PRESENT]),
            locked=True,
        )


def take_in(run: Run, desk: Desk, sections: Sequence[Section]) -> Iterator[tuple[int, Candidate]]:
    """Commit each in the next unwritten scene, stopping at any that a broken check holds."""
    book = run.book
    # Importing the same file again goes on where it stopped.
    present = [commit.verdict.text_hash for _, commit in book.committed()]
    due = []
    for section in sections:
        if section.text.hash in present:
            present.remove(section.text.hash)
        else:
            due.append(section)
    room = sum(spec.id not in book.commits for spec in book.plan.scenes)
    if len(due) > room:
        story, ids = book.plan.story, fresh_ids({*book.plan.numbers, *book.versions})
        more = _specs(due[room:], story, ids, book.plan.scenes[-1].chapter)
        revise(run, Plan(story, (*book.plan.scenes, *more)), "imported scenes were added")
    for section in due:
        number = book.gap()
        assert number is not None
        draft = edited(Draft("", {"file": section.file.name}), section.text.raw)
        candidate = desk.weigh(number, draft)
        if candidate.passes:
            desk.commit(number, candidate)
        yield number, candidate
        if not candidate.passes:
            return
