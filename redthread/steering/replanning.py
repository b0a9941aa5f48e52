"""Plan unwritten scenes again, or plan more of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import evolve

from redthread.planning import scenes
from redthread.planning.asking import Planner
from redthread.planning.planner import plotted
from redthread.planning.wishes import Wishes
from redthread.resources import prompt
from redthread.run.folder import Run
from redthread.steering.arranging import fresh_ids
from redthread.studio import Studio
from redthread.writing.brief import tail
from redthread_core import Plan, SceneSpec, Transition


def _planner(studio: Studio) -> Planner:
    """Its seed moves with the journal, so that asking again after an undo gives another answer."""
    run = studio.run
    return Planner(studio.writer, run.settings.seed + len(run.journal.entries), role="replan")


def open_scenes(run: Run, numbers: Iterable[int]) -> list[int]:
    """Those that are neither written nor the author's."""
    book = run.book
    return [n for n in numbers if not (book.commit_at(n) or book.plan.scenes[n - 1].locked)]


def replanned(studio: Studio, plan: Plan, numbers: Sequence[int], notes: Sequence[str]) -> Plan:
    planner = _planner(studio)
    for number in numbers:
        plan = plan.replacing(number, scenes.filled(planner, plan, number, notes=notes))
        studio.notify(f"plan: scene {number}/{len(plan.scenes)}: {plan.scenes[number - 1].summary}")
    return plan


def extended(studio: Studio, wishes: Wishes, words: int) -> Plan:
    """The plan with a further stretch of story, which has threads of its own."""
    book = studio.run.book
    old, last = book.plan, book.commit_at(len(book.plan.scenes))
    so_far = old.scenes[-1].summary or (tail(book.text(last)) if last else "")
    notes = (*wishes.notes, *([prompt("plan_onward", so_far=so_far)] if so_far else []))
    living = tuple(c for c in old.story.cast if not scenes.is_dead(c.name, book.ledger()))
    story = evolve(
        old.story, threads=(), cast=living, notes=(*old.story.notes, *notes), ending=wishes.ending
    )
    more = plotted(_planner(studio), story, wishes.outline, words, studio.notify)

    ids = dict(zip(more.numbers, fresh_ids({*old.numbers, *book.versions}), strict=False))
    suffix = f"-{next(iter(ids.values()))}" if old.story.threads else ""
    named = {character.name for character in old.story.cast}
    story = evolve(
        old.story,
        own_schedule=True,
        notes=(*old.story.notes, *wishes.notes),
        cast=(*old.story.cast, *(c for c in more.story.cast if c.name not in named)),
        threads=(*old.story.threads, *(evolve(t, id=t.id + suffix) for t in more.story.threads)),
    )
    added = _appended(more.scenes, ids.__getitem__, suffix, old.scenes[-1].chapter)
    return Plan(story, (*old.scenes, *added))


def _appended(
    specs: Sequence[SceneSpec], new_id: Callable[[str], str], suffix: str, chapters: int
) -> Iterator[SceneSpec]:
    def renamed(turn: Transition) -> Transition:
        requires = {thread + suffix: state for thread, state in turn.requires.items()}
        return evolve(turn, thread=turn.thread + suffix, requires=requires)

    for spec in specs:
        yield evolve(
            spec,
            id=new_id(spec.id),
            chapter=spec.chapter + chapters,
            depends=tuple(map(new_id, spec.depends)),
            transitions=tuple(map(renamed, spec.transitions)),
        )
