"""Gather from a run what one scene's brief needs."""

from __future__ import annotations

from collections import Counter

from attrs import evolve, frozen

from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run
from redthread.writing.amendments import amended
from redthread.writing.brief import Brief, make_brief
from redthread.writing.drafter import pieces
from redthread.writing.tuning import Tuning, tune
from redthread_core import Scene, Text
from redthread_core.book import Book
from redthread_core.registry import Registry

#: How far a scene's aim may stray from its plan to bring the book back to length.
MAKE_UP = (0.95, 1.08)
#: The avoid-list is this long, and is drawn from this many recent scenes.
AVOIDED, RECENT_SCENES = 6, 8


def brief_for(
    book: Book, scene: Scene, tuning: Tuning, registry: Registry, note: str = ""
) -> Brief:
    planned = sum(spec.words for spec in scene.plan.scenes[: scene.number - 1])
    target = scene.spec.words
    owing = planned - scene.past.words if book.commit_at(scene.number - 1) else 0
    owing *= "length_make_up" not in tuning.without
    words = int(round(min(max(target + owing, target * MAKE_UP[0]), target * MAKE_UP[1]), -1))
    return make_brief(
        scene,
        words=words,
        budget=tuning.brief_tokens,
        room=tuning.room(words),
        avoid=worn_phrases(book, scene.number, registry),
        note=note,
        without=tuning.without,
    )


def preview(run: Run, number: int) -> tuple[Scene, Brief]:
    """The first request that `write` would send for a scene. Nothing is changed."""
    scene = run.book.scene(run.scene_number(number), Text(""))
    if not scene.spec.locked and "amendments" not in run.settings.without:
        scene = evolve(scene, planned=scene.plan.replacing(number, amended(scene)[0]))
    tuning = tune(run.settings)
    brief = brief_for(run.book, scene, tuning, load_registry(run))
    return scene, evolve(brief, prompt=pieces(brief, tuning)[0].prompt)


@frozen
class BriefPreview:
    system: str
    prompt: str
    estimated_tokens: int
    #: An earlier scene that is not written yet, and whose facts the brief therefore lacks.
    waits_for: int | None


def show_brief(run: Run, number: int) -> BriefPreview:
    (_, brief), gap = preview(run, number), run.book.gap()
    return BriefPreview(
        brief.system, brief.prompt, brief.tokens, gap if gap and gap < number else None
    )


def worn_phrases(book: Book, number: int, registry: Registry) -> list[str]:
    """What recent scenes overused, whether or not it was then repaired."""
    worn = {kind.id for kind in registry.kinds.values() if "worn" in kind.tags}
    seen: Counter[str] = Counter()
    for commit in filter(
        None, map(book.commit_at, range(number - 1, number - 1 - RECENT_SCENES, -1))
    ):
        noted = [(f.kind, f.about) for f in commit.verdict.findings]
        noted += [(step.kind, step.about) for step in commit.steps]
        noted += commit.provenance.get("stopped_for", [])
        seen.update(about for kind, about in noted if kind in worn and about)
    return [phrase for phrase, _ in seen.most_common(AVOIDED)]
