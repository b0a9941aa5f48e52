"""Turn a manuscript into committed scenes."""

from __future__ import annotations

import re
import secrets
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import accumulate, groupby
from pathlib import Path

from attrs import evolve, frozen

from redthread.checking.connected import open_pipeline
from redthread.checking.reviewing import review_run
from redthread.checking.voice import infer_voice
from redthread.checking.waivers import read_waivers
from redthread.editing.reimporting import new_sections
from redthread.editing.waiving import record_where_they_apply
from redthread.events import SceneChecked
from redthread.manuscript.chapters import heading_form
from redthread.manuscript.drafts import SavedDraft
from redthread.manuscript.language import language_of_book
from redthread.manuscript.omissions import Omission
from redthread.manuscript.projects.finding import home_of
from redthread.manuscript.reading import Hints, Manuscript, read_manuscript
from redthread.manuscript.structure.sections import Section
from redthread.memory.bible.corrections import (
    Corrections,
    Listed,
    add_to_file,
    corrections_file,
    read_corrections,
)
from redthread.memory.bible.names import read_names
from redthread.memory.bible.sorting import Sort
from redthread.models.options import ModelOptions
from redthread.monitor import Monitor
from redthread.planning.arranging import fresh_ids
from redthread.planning.material import TextOrFile, text_of, within_limit
from redthread.store.drafts import edited
from redthread.store.plan_files import SCENE_WORDS
from redthread.store.revisions import revise
from redthread.store.run import Run, is_run
from redthread.store.settings import FORMAT, Settings
from redthread_core import InputError, Plan, SceneSpec, Story, Text, Voice, count_words
from redthread_core.attempt import Candidate, Draft, Pipeline
from redthread_core.runner import Runner
from redthread_core.storage import synced_once
from redthread_core.verdict import Verdict

#: A scene's cast is the people that it names most, up to this many.
PRESENT = 4
#: The largest cast that is put in the story file.
PEOPLE = 30


@frozen
class Imported:
    scenes: int
    facts: int
    cast: tuple[str, ...]
    #: Whether the plan has scenes still to write.
    has_unwritten: bool
    #: The scene at which a broken check stopped the import, and its verdict.
    stopped_at: tuple[int, Verdict] | None
    left_out: tuple[Omission, ...] = ()


def import_manuscript(
    folder: Path,
    paths: Sequence[Path],
    hints: Hints,
    premise: TextOrFile | None,
    options: ModelOptions,
    monitor: Monitor,
) -> Imported:
    """A model reads the scenes only if `options` names one."""
    if not paths:
        raise InputError("name the manuscript's files, or its folder.")
    for path in paths:
        if is_run(path) or folder.resolve().is_relative_to(home_of(path).resolve()):
            raise InputError(
                f"{path} is a run, or would hold this one. Name the manuscript's files, and an "
                "--out elsewhere."
            )
    manuscript = read_manuscript(paths, hints)
    manuscript.tell(monitor)
    draft = SavedDraft(paths, [section.text for section in manuscript.sections])
    sections, corrections = _scenes_of(manuscript), read_corrections(draft, monitor)
    waivers = read_waivers(draft, monitor)
    about = within_limit(text_of(premise, hints.encoding), "premise") if premise else ""
    use_model = bool(options.model or options.critic)
    # A new run holds nothing but the manuscript, unless a model has been paid to read it.
    syncing = nullcontext() if is_run(folder) or use_model else synced_once()
    if not is_run(folder):
        Run.create(folder, Settings(FORMAT, seed=secrets.randbelow(10**6)))
    with Run(folder).locked() as run, syncing:
        if not run.planned:
            run.lay_down(_plan_of(manuscript.title, sections, about, corrections))
            _keep_other_names(folder, manuscript.title, corrections)
        run.copy.require_synced()
        if about and run.book.plan.story.premise != about:
            raise InputError(
                f"{folder} is already planned, and its story is yours. Set `premise` in "
                f"{folder / 'story.toml'}."
            )
        due = new_sections(run, sections)
        with (
            open_pipeline(run, options, monitor, use_model=use_model) as pipeline,
            run.journal.acting("import"),
        ):
            _plan_room_for(run, due)
            scenes, facts, stopped_at = 0, 0, None
            for number, candidate in _commit_each(run, pipeline, due, monitor):
                if candidate.passes:
                    scenes, facts = scenes + 1, facts + len(candidate.verdict.facts)
                else:
                    stopped_at = number, candidate.verdict
            if waivers and scenes:
                run.copy.refresh()
                review = review_run(run, Runner(pipeline.runner.registry), Monitor())
                record_where_they_apply(run, review, waivers)
        run.copy.refresh()
    return Imported(
        scenes,
        facts,
        tuple(character.name for character in run.book.plan.story.cast),
        run.book.gap() is not None,
        stopped_at,
        manuscript.left_out,
    )


def _scenes_of(manuscript: Manuscript) -> list[Section]:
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
            piece = evolve(section, text=text)
            found.append(evolve(piece, opens_chapter=False, part="", title="") if index else piece)
    return found


def _plan_of(
    title: str, sections: Sequence[Section], premise: str, corrections: Corrections
) -> Plan:
    texts = [section.text for section in sections]
    voice = evolve(infer_voice(texts) or Voice(), language=language_of_book(texts))
    people = read_names(texts, corrections).of("person")
    # A name that is used only once may be a slip for another, and in the cast it would pass.
    fewest = 2 if any(entry.mentions > 2 for entry in people) else 1
    listed = {person.name for person in corrections.person if person.right or person.narrator}
    cast = (
        e.as_character()
        for at, e in enumerate(people)
        if e.name in listed or (e.mentions >= fewest and at < PEOPLE)
    )
    story = Story(premise, title, voice=voice, cast=tuple(cast), own_schedule=True)
    return Plan(story, tuple(_specs(sections, story, fresh_ids(()), 0)))


def _keep_other_names(folder: Path, title: str, corrections: Corrections) -> None:
    """The people have gone into the story file. What the author says is no person must stay so."""
    if corrections.place or corrections.thing or corrections.not_names:
        others: dict[Sort, Sequence[Listed]] = {
            "place": corrections.place,
            "thing": corrections.thing,
        }
        add_to_file(corrections_file(folder), title, others, True, corrections.not_names)


def _specs(
    sections: Sequence[Section], story: Story, ids: Iterator[str], chapter: int
) -> Iterator[SceneSpec]:
    bearers = {name: c.name for c in reversed(story.cast) for name in (c.name, *c.aliases)}
    names = "|".join(map(re.escape, sorted(bearers, key=len, reverse=True)))
    named = re.compile(rf"\b(?:{names})\b" if names else "(?!)")
    headed = any(section.chapter for section in sections)
    for index, section in enumerate(sections):
        opens = section.opens_chapter or not chapter
        chapter += opens
        # Text before the first heading, or under a part's, is no chapter and gets no number.
        preliminary = headed and (section.part or not index)
        title, form = (
            heading_form(section.chapter)
            if opens and (section.chapter or preliminary)
            else ("", "")
        )
        people = Counter(bearers[name] for name in named.findall(section.text.raw))
        yield SceneSpec(
            next(ids),
            min(max(section.text.word_count, SCENE_WORDS[0]), SCENE_WORDS[-1]),
            chapter,
            title,
            cast=tuple(name for name, _ in people.most_common(PRESENT)),
            locked=True,
            chapter_heading=form,
            part=section.part,
            title=section.title,
        )


def _plan_room_for(run: Run, sections: Sequence[Section]) -> None:
    book = run.book
    room = sum(spec.id not in book.commits for spec in book.plan.scenes)
    if len(sections) > room:
        story, ids = book.plan.story, fresh_ids({*book.plan.numbers, *book.versions})
        more = _specs(sections[room:], story, ids, book.plan.scenes[-1].chapter)
        revise(run, Plan(story, (*book.plan.scenes, *more)), "imported scenes were added")


def _commit_each(
    run: Run, pipeline: Pipeline, sections: Sequence[Section], monitor: Monitor
) -> Iterator[tuple[int, Candidate]]:
    """Commit each in the next unwritten scene, stopping at any that a broken check holds."""
    for section in sections:
        monitor.stop_if_cancelled()
        number = run.book.gap()
        assert number is not None
        candidate = pipeline.judge(
            number, edited(Draft("", {"file": section.file.name}), section.text.raw)
        )
        if candidate.passes:
            if kept := run.copy.make_way(number):
                monitor.notice(f"The file that stood in scene {number}'s place is kept in {kept}")
            pipeline.commit(number, candidate)
        monitor.emit(SceneChecked(number, len(run.book.plan.scenes)))
        yield number, candidate
        if not candidate.passes:
            return
