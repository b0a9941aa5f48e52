"""Plan unwritten scenes again, or plan more of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import evolve

from redthread.checking.connected import ConnectedRun
from redthread.events import ScenePlanned
from redthread.memory.people import is_dead
from redthread.memory.recall import tail
from redthread.planning import scenes
from redthread.planning.arranging import fresh_ids
from redthread.planning.asking import Planner
from redthread.planning.author_input import AuthorInput
from redthread.planning.planner import ask_for_plot
from redthread.resources import prompt
from redthread.store.run import Run
from redthread_core import Plan, SceneSpec, Transition


def _planner(connected: ConnectedRun) -> Planner:
    """Its seed moves with the journal, so that asking again after an undo gives another answer."""
    run = connected.run
    return Planner(connected.writer, run.settings.seed + len(run.journal.entries), role="replan")


def open_scenes(run: Run, numbers: Iterable[int]) -> list[int]:
    """Those that are neither written nor the author's."""
    book = run.book
    return [n for n in numbers if not (book.commit_at(n) or book.plan.scenes[n - 1].locked)]


def ask_for_scenes_again(
    connected: ConnectedRun, plan: Plan, numbers: Sequence[int], notes: Sequence[str]
) -> Plan:
    planner = _planner(connected)
    for number in numbers:
        plan = plan.replacing(number, scenes.ask_for_scene(planner, plan, number, notes=notes))
        connected.monitor.emit(
            ScenePlanned(number, len(plan.scenes), plan.scenes[number - 1].summary)
        )
    return plan


def ask_for_more(connected: ConnectedRun, author_input: AuthorInput, words: int) -> Plan:
    """The plan with a further stretch of story, which has threads of its own."""
    book = connected.run.book
    old, last = book.plan, book.commit_at(len(book.plan.scenes))
    so_far = old.scenes[-1].summary or (tail(book.text(last)) if last else "")
    notes = (*author_input.notes, *([prompt("plan_onward", so_far=so_far)] if so_far else []))
    living = tuple(c for c in old.story.cast if not is_dead(c.name, book.ledger()))
    story = evolve(
        old.story,
        threads=(),
        cast=living,
        notes=(*old.story.notes, *notes),
        ending=author_input.ending,
    )
    more = ask_for_plot(_planner(connected), story, author_input.outline, words, connected.monitor)

    ids = dict(zip(more.numbers, fresh_ids({*old.numbers, *book.versions}), strict=False))
    suffix = f"-{next(iter(ids.values()))}" if old.story.threads else ""
    named = {character.name for character in old.story.cast}
    story = evolve(
        old.story,
        own_schedule=True,
        notes=(*old.story.notes, *author_input.notes),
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
