"""A scene's spec as the book so far leaves it. plan.toml is not changed, so nothing is lost."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping

from attrs import evolve, frozen

from redthread.memory.people import confirmed_deaths, death_of
from redthread.memory.so_far import record_of
from redthread.monitor import Monitor
from redthread.store.run import Run
from redthread_core import Fact, Scene, SceneSpec
from redthread_core.book import Book
from redthread_core.errors import GateError


@frozen
class Amended:
    spec: SceneSpec
    #: Those of the planned cast whose deaths are confirmed.
    dead: Mapping[str, Fact]

    @property
    def reason(self) -> str:
        return "; ".join(f"{name} died in scene {fact.scene}" for name, fact in self.dead.items())


def amended(book: Book, scene: Scene) -> Amended:
    """Without the dead, and with any clue that the last scene left out. What it owes stays."""
    spec = evolve(scene.spec, plants=(*scene.spec.plants, *_unplanted(book, scene)))
    deaths = {} if spec.flashback else confirmed_deaths(book, scene.past.ledger)
    dead = {name: death for name, death in deaths.items() if name in spec.cast}
    cast = tuple(name for name in spec.cast if name not in dead)
    if spec.locked:
        # Its beats are the author's. With the dead off stage, the gate sees it if they act.
        return Amended(evolve(scene.spec, cast=cast), dead)
    spec = evolve(
        spec,
        cast=cast,
        viewpoint=next(iter(cast), "") if spec.viewpoint in dead else spec.viewpoint,
        beats=tuple(beat for beat in spec.beats if dead.keys().isdisjoint((beat.who, beat.to))),
    )
    return Amended(spec, dead)


def _unplanted(book: Book, scene: Scene) -> Iterator[str]:
    missing = {claim.text for claim in record_of(book.commit_at(scene.number - 1)).of("missing")}
    later = {clue for spec in scene.plan.scenes[scene.number :] for clue in spec.pays}
    for clue in scene.story.clues.values():
        if clue.seen in missing and clue.id in later and clue.id not in scene.spec.plants:
            yield clue.id


def announce(run: Run, scene: Scene, monitor: Monitor) -> None:
    """Say what a death has changed, or would change if it were confirmed."""
    change = amended(run.book, scene)
    for name in () if scene.spec.flashback else scene.spec.cast:
        if death := change.dead.get(name):
            _require_no_part(run, scene, name, death)
            done = "the scene is locked, and stays" if scene.spec.locked else "amended the plan"
            monitor.notice(
                f"  {done}: {name} died in scene {death.scene}. If that is misread: "
                f"{_retraction(run, death)}"
            )
        elif death := death_of(name, scene.past.ledger):
            monitor.notice(
                f"  scene {death.scene} may leave {name} dead: {death.quote!r}. The plan stands. "
                f"If it is so: `redthread fact pin {run.path} {shlex.quote(name)} status dead`"
            )


def _retraction(run: Run, death: Fact) -> str:
    return f"`redthread fact retract {run.path} {death.id}`"


def _require_no_part(run: Run, scene: Scene, name: str, death: Fact) -> None:
    """Nothing may change the author's own scene, so the author must decide."""
    person = next(character for character in scene.cast if character.name == name)
    names = tuple(f"{called} " for called in (person.name, *person.aliases))
    acts = any(beat.intent.startswith(names) for beat in scene.spec.beats)
    if scene.spec.locked and (acts or name == scene.spec.viewpoint):
        raise GateError(
            f"your scene {scene.number} needs {name}, whom scene {death.scene} leaves dead: "
            f"{death.quote or 'a pinned fact'!r}. If that is misread, or this is a flashback: "
            f"{_retraction(run, death)}. Otherwise edit or rewrite one of the two scenes."
        )
