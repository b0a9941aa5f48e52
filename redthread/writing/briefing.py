"""Gather from a run what one scene's brief needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from attrs import evolve, frozen

from redthread.memory.so_far import record_of
from redthread.memory.spoilers import Secrets
from redthread.models.metered import MeteredModel
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run
from redthread.writing.amendments import Amended, amended
from redthread.writing.beats import refreshed
from redthread.writing.brief import Brief, Need, Part, make_brief
from redthread.writing.drafter import pieces
from redthread.writing.length import Length, length_for
from redthread.writing.remembering import remembered, with_whole_scenes
from redthread.writing.tuning import Tuning, tune
from redthread_core import Scene, SceneSpec, Text, estimate_tokens
from redthread_core.book import Book
from redthread_core.registry import Registry

#: Tokens left free beside whole scenes, for their heading and for beats that grow when refreshed.
LEEWAY = 200


@frozen
class Briefed:
    #: With the spec that the brief was made from.
    scene: Scene
    brief: Brief
    #: How the scene differs from plan.toml, for the commit's provenance.
    changes: Mapping[str, object]


@frozen
class Briefing:
    book: Book
    tuning: Tuning
    registry: Registry
    note: str = ""

    def brief(self, scene: Scene, model: MeteredModel | None = None, key: str = "") -> Briefed:
        """With a model, the beats are refreshed first."""
        book, tuning = self.book, self.tuning
        change = Amended(scene.spec, {}) if "amendments" in tuning.without else amended(book, scene)
        length = length_for(book, scene, tuning)
        scene = _staged(scene, change.spec)
        if "length_make_up" in tuning.without:
            length = Length(scene.spec.words, scene.spec.words)
        gone = [name for name in change.dead if name not in scene.spec.cast]
        parts = remembered(book, scene, tuning, self.registry)
        parts += [Part("gone", name, Need.VITAL) for name in gone]
        brief = make_brief(scene, tuning, length, parts, self.note)
        if tuning.trusted:
            budget = min(tuning.brief_tokens, tuning.room(length.aim))
            parts = with_whole_scenes(parts, scene, tuning, budget - brief.tokens - LEEWAY)
            brief = make_brief(scene, tuning, length, parts, self.note)
        changes: dict[str, object] = {"amended": change.reason} if gone else {}
        if model and "beat_refresh" not in tuning.without:
            spec = refreshed(book, scene, brief, model, key)
            if spec != scene.spec:
                scene = _staged(scene, spec)
                brief = make_brief(scene, tuning, length, parts, self.note)
                changes["beats"] = [beat.intent for beat in spec.beats]
        return Briefed(scene, brief, changes)


def _staged(scene: Scene, spec: SceneSpec) -> Scene:
    same = spec == scene.spec
    return scene if same else evolve(scene, planned=scene.plan.replacing(scene.number, spec))


def preview(run: Run, number: int) -> tuple[Scene, Brief]:
    """The first request for a draft that `write` would send, on the planned beats."""
    scene, tuning = run.book.scene(run.scene_number(number), Text("")), tune(run.settings)
    tuning = tuning.for_scene(run.book, scene.number)
    briefed = Briefing(run.book, tuning, load_registry(run)).brief(scene)
    brief = briefed.brief
    task = pieces(brief, scene.last)[0].prompt.removeprefix(brief.memory).strip()
    return briefed.scene, evolve(brief, task=task)


@frozen
class BriefPreview:
    system: str
    prompt: str
    estimated_tokens: int
    #: An earlier scene that is not written yet, and whose facts the brief therefore lacks.
    waits_for: int | None
    budget: int
    #: The tokens that each section from memory takes.
    included: Mapping[str, int]
    #: What did not fit the budget.
    left_out: tuple[Part, ...]
    #: The ids of the threads whose secrets are withheld.
    withheld: tuple[str, ...]
    #: Written scenes with no summary, which are told from their plan or their own words.
    unsummarised: int


def show_brief(run: Run, number: int) -> BriefPreview:
    (scene, brief), gap, tuning = preview(run, number), run.book.gap(), tune(run.settings)
    included: Counter[str] = Counter()
    for part in brief.included:
        included[part.section] += estimate_tokens(part.text)
    secrets = () if tuning.tell_secrets else Secrets.kept_in(scene.plan, number).threads
    earlier = (commit for at, commit in run.book.committed() if at < number)
    return BriefPreview(
        brief.system,
        brief.prompt,
        brief.tokens,
        gap if gap and gap < number else None,
        tuning.for_scene(run.book, scene.number).brief_tokens,
        dict(included),
        brief.left_out,
        tuple(thread.id for thread in secrets),
        sum(not record_of(commit).summary for commit in earlier),
    )
