"""Write a book's scenes in order, resuming at the gap and never skipping a held one."""

from __future__ import annotations

from attrs import evolve

from redthread.run.folder import Run
from redthread.run.holds import Hold
from redthread.studio import Studio
from redthread.writing.brief import Brief, make_brief
from redthread.writing.drafter import Drafting
from redthread.writing.progress import Progress
from redthread.writing.tuning import Tuning, tune
from redthread_core import Scene
from redthread_core.attempt import Committed, Desk, Draft, Held

#: How far a scene's aim may stray from its plan to bring the book back to length.
MAKE_UP = (0.92, 1.08)


def brief_for(run: Run, scene: Scene, tuning: Tuning) -> Brief:
    planned = sum(spec.words for spec in scene.plan.scenes[: scene.number - 1])
    target = scene.spec.words
    aim = min(max(target + planned - scene.past.words, target * MAKE_UP[0]), target * MAKE_UP[1])
    words = int(round(aim, -1))
    return make_brief(scene, words=words, budget=tuning.brief_tokens, room=tuning.room(words))


def write_book(studio: Studio, until: int | None = None) -> Hold | None:
    """Returns the hold that stopped it, if one did."""
    run, book = studio.run, studio.run.book
    progress = Progress(book, studio.notify)
    desk = Desk(book, studio.runner, studio.writer, progress)
    while (number := book.gap()) and number <= (until or number):
        progress.begin(number)
        studio.writer.scene = studio.critic.scene = book.plan.scenes[number - 1].id
        if hold := _write_scene(studio, desk, number):
            run.holds.keep(hold)
            return hold
        run.copy.put(number)
    return None


def _write_scene(studio: Studio, desk: Desk, number: int) -> Hold | None:
    run = studio.run
    scene_id = run.book.plan.scenes[number - 1].id
    earlier = run.holds.get(scene_id)
    lap = earlier.rounds + 1 if earlier else 1
    tuning = tune(run.settings, studio.writer.capabilities)
    failures: list[Held] = []
    for attempt, manner in enumerate((tuning, tuning, evolve(tuning, by_beats=True))):
        key = f"{run.settings.seed} {scene_id} round {lap} attempt {attempt}"

        def drafter(scene: Scene, manner: Tuning = manner, key: str = key) -> Draft:
            brief = brief_for(run, scene, manner)
            return Drafting(scene, brief, studio.writer, studio.runner, manner, key).write()

        outcome = desk.attempt(number, drafter)
        if isinstance(outcome, Committed):
            return None
        failures.append(outcome)
    best = min(failures, key=lambda held: len(held.verdict.blocking))
    steps = tuple(step for held in failures for step in held.steps)
    return Hold(scene_id, best.text, best.verdict, steps, lap)
