"""Hold the wording that a model has just given against the audit."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from attrs import evolve

from redthread_core import Beat, Finding, Plan, SceneSpec, Story, Thread, Transition
from redthread_core.runner import Runner

#: Tags of kinds: the planner asks again for the first, and will not keep a line with the second.
WORDING, SPOILER = "wording", "spoiler"


def findings_in(runner: Runner, plan: Plan, numbers: Collection[int], tag: str) -> list[Finding]:
    # The other scenes' wording is left out, or a long book would be read once for each chapter.
    scenes = (
        spec if number in numbers else _without_wording(spec)
        for number, spec in enumerate(plan.scenes, 1)
    )
    return [
        finding
        for finding in runner.audit(Plan(plan.story, tuple(scenes))).findings
        if finding.scene in numbers and tag in runner.registry.kinds[finding.kind].tags
    ]


def _without_wording(spec: SceneSpec) -> SceneSpec:
    turns = tuple(Transition(turn.thread, turn.to) for turn in spec.transitions)
    return SceneSpec(spec.id, spec.words, keeps=spec.keeps, transitions=turns)


def spoilers(runner: Runner, story: Story, secret: str, lines: Sequence[str]) -> list[str]:
    """Those of the lines that would give a secret away, if they came before its reveal."""
    thread = Thread("secret", "", ("hidden", "out"), secret=secret)
    scenes = (
        SceneSpec("before", 1, beats=tuple(map(Beat, lines))),
        SceneSpec("reveal", 1, transitions=(Transition(thread.id, "out"),)),
    )
    plan = Plan(evolve(story, threads=(thread,)), scenes)
    return [finding.about for finding in findings_in(runner, plan, [1], SPOILER)]
