"""Bring a scene's spec into line with what the prose has established, before it is briefed."""

from __future__ import annotations

from attrs import evolve

from redthread.memory.people import is_dead
from redthread.monitor import Monitor
from redthread.store import revisions
from redthread.store.run import Run
from redthread_core import Scene, SceneSpec, Source, Text
from redthread_core.errors import GateError


def amended(scene: Scene) -> tuple[SceneSpec, list[str]]:
    """The spec without the dead or the destroyed, and the reasons."""
    spec, ledger, reasons = scene.spec, scene.past.ledger, []
    if spec.flashback:
        return spec, []
    gone: list[str] = []
    dead = []
    for character in (c for c in scene.cast if c.name in spec.cast):
        death = ledger.current(character.name, "status")
        if death and is_dead(character.name, ledger):
            dead.append(character.name)
            gone += [character.name, *character.aliases]
            reasons.append(f"{character.name} died in scene {death.scene}")
        for loss in ledger.history(character.name, "destroyed"):
            planned = any(Text(beat.intent).locate(loss.object) for beat in spec.beats)
            if planned and loss.source is Source.NARRATOR and loss.certain and not loss.explained:
                gone.append(loss.object)
                reasons.append(f"the {loss.object} was destroyed in scene {loss.scene}")

    def possible(line: str) -> bool:
        return not any(map(Text(line).locate, gone))

    cast = tuple(name for name in spec.cast if name not in dead)
    beats = tuple(b for b in spec.beats if possible(b.intent) and {b.who, b.to}.isdisjoint(dead))
    return evolve(
        spec,
        cast=cast,
        viewpoint=next(iter(cast), "") if spec.viewpoint in dead else spec.viewpoint,
        beats=beats,
        summary=spec.summary if possible(spec.summary) else beats[-1].intent if beats else "",
        transitions=tuple(
            evolve(t, obligations=tuple(filter(possible, t.obligations))) for t in spec.transitions
        ),
    ), reasons


def amend(run: Run, number: int, monitor: Monitor) -> None:
    spec, reasons = amended(run.book.scene(number, Text("")))
    if not reasons:
        return
    why = "; ".join(dict.fromkeys(reasons))
    if spec.locked:
        _require_actors_alive(run, number)
        monitor.notice(f"  the plan conflicts with the prose ({why}), but the scene is locked")
        return
    monitor.notice(f"  amended the plan: {why}")
    revisions.revise(
        run, run.book.plan.replacing(number, spec), f"scene {number} amended: {why}", amendment=True
    )


def _require_actors_alive(run: Run, number: int) -> None:
    """The ladder would cut a dead person's part out of the scene, so the author must decide."""
    scene = run.book.scene(number, Text(""))
    for character in (c for c in scene.cast if is_dead(c.name, scene.past.ledger)):
        names = tuple(f"{name} " for name in (character.name, *character.aliases))
        acts = any(beat.intent.startswith(names) for beat in scene.spec.beats)
        if (acts or character.name == scene.spec.viewpoint) and (
            death := scene.past.ledger.current(character.name, "status")
        ):
            raise GateError(
                f"your scene {number} needs {character.name}, whom scene {death.scene} leaves "
                "dead: "
                f"{death.quote or 'a pinned fact'!r}. If that is misread, or this is a flashback: "
                "`redthread fact "
                f"retract {run.path} {death.id}`. Otherwise edit or rewrite one of the two scenes."
            )
