"""Plan unwritten scenes again, or plan more of them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import evolve

from redthread.checking.connected import ConnectedRun
from redthread.memory.passages import tail
from redthread.memory.people import death_of
from redthread.memory.so_far import story_so_far
from redthread.models.call_log import REPLANNING
from redthread.planning.arranging import fresh_ids
from redthread.planning.asking import Planner
from redthread.planning.author_input import AuthorInput
from redthread.planning.planner import ask_for_plot
from redthread.planning.promises import Promised, numbered
from redthread.planning.revising import ask_for_turns
from redthread.planning.scale import second_askings
from redthread.planning.scene_form import Wishes
from redthread.planning.scenes import ask_for_scenes
from redthread.planning.story import Groundwork
from redthread.store.run import Run
from redthread_core import Plan, SceneSpec, Story, Thread, Transition
from redthread_core.book import Book

#: A further stretch of story is planned with this many of the book's last words in view.
LAST_WORDS = 100


def replanner(connected: ConnectedRun, scenes: int = 1) -> Planner:
    """Its seed moves with the journal, so that asking again after an undo gives another answer."""
    seed = connected.run.settings.seed + len(connected.run.journal.entries)
    return Planner(
        connected.writer,
        connected.runner,
        connected.monitor,
        seed,
        REPLANNING,
        second_askings(scenes),
    )


def open_scenes(run: Run, numbers: Iterable[int]) -> list[int]:
    """Those that are neither written nor the author's."""
    book = run.book
    return [n for n in numbers if not (book.commit_at(n) or book.plan.scenes[n - 1].locked)]


def ask_for_scenes_again(
    connected: ConnectedRun, plan: Plan, numbers: Sequence[int], notes: Sequence[str]
) -> Plan:
    planner = replanner(connected, len(numbers))
    return ask_for_scenes(planner, plan, numbers, Wishes(notes=tuple(notes)))


def ask_in_light_of(connected: ConnectedRun, plan: Plan, numbers: Sequence[int], note: str) -> Plan:
    """The note reaches the turns of these scenes first, and then their beats."""
    planner = replanner(connected, len(numbers))
    plan = ask_for_turns(planner, plan, note, numbers)
    return ask_for_scenes(planner, plan, numbers, Wishes(notes=(note,)))


def ask_for_more(connected: ConnectedRun, author_input: AuthorInput, words: int) -> Plan:
    """The plan with a further stretch of story, which has threads of its own."""
    book = connected.run.book
    old = book.plan
    ending = [(author_input.ending, "ending")] if author_input.ending else []
    taken = (int(p.id[1:]) for p in old.story.promises if p.id[1:].isdecimal())
    promises = numbered(ending, 1 + max(taken, default=0))
    story = evolve(
        _as_it_stands(book),
        threads=(),
        synopsis="",
        promises=promises,
        notes=(*old.story.notes, *author_input.notes),
        ending=author_input.ending,
    )
    ground = Groundwork(frozenset(c.name for c in story.cast), so_far=_so_far(book))
    more = ask_for_plot(replanner(connected), Promised(story), author_input.outline, words, ground)

    ids = dict(zip(more.numbers, fresh_ids({*old.numbers, *book.versions}), strict=False))
    suffix = f"-{next(iter(ids.values()))}" if old.story.threads else ""
    named = {character.name for character in old.story.cast}
    story = evolve(
        old.story,
        own_schedule=True,
        notes=story.notes,
        cast=(*old.story.cast, *(c for c in more.story.cast if c.name not in named)),
        threads=(*old.story.threads, *(_suffixed(t, suffix) for t in more.story.threads)),
        synopsis=f"{old.story.synopsis}\n\n{more.story.synopsis}".strip(),
        places=more.story.places,
        promises=(*old.story.promises, *promises),
    )
    days = max(spec.day for spec in old.scenes)
    added = _appended(more.scenes, ids.__getitem__, suffix, old.scenes[-1].chapter, days)
    return Plan(story, (*old.scenes, *added))


def _as_it_stands(book: Book) -> Story:
    plan = book.plan
    dead = plan.dead_before(len(plan.scenes) + 1)
    cast = (
        evolve(c, status="dead") if c.name in dead or death_of(c.name, book.ledger()) else c
        for c in plan.story.cast
    )
    return evolve(plan.story, cast=tuple(cast), calendar="")


def _so_far(book: Book) -> str:
    last = book.commit_at(len(book.plan.scenes))
    summaries = [recap.text for recap in story_so_far(book, len(book.plan.scenes) + 1)]
    return " ".join(filter(None, [*summaries, tail(book.text(last), LAST_WORDS) if last else ""]))


def _suffixed(thread: Thread, suffix: str) -> Thread:
    clues = tuple(evolve(clue, id=clue.id + suffix) for clue in thread.clues)
    return evolve(thread, id=thread.id + suffix, clues=clues)


def _appended(
    specs: Sequence[SceneSpec], new_id: Callable[[str], str], suffix: str, chapters: int, days: int
) -> Iterator[SceneSpec]:
    def renamed(turn: Transition) -> Transition:
        requires = {thread + suffix: state for thread, state in turn.requires.items()}
        return evolve(turn, thread=turn.thread + suffix, requires=requires)

    for spec in specs:
        yield evolve(
            spec,
            id=new_id(spec.id),
            chapter=spec.chapter + chapters,
            day=spec.day + days,
            depends=tuple(map(new_id, spec.depends)),
            transitions=tuple(map(renamed, spec.transitions)),
            plants=tuple(clue + suffix for clue in spec.plants),
            pays=tuple(clue + suffix for clue in spec.pays),
        )
