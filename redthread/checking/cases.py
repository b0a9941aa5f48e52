"""Build the scene or the plan that a case describes, and mark a model's answer to it."""

from __future__ import annotations

from attrs import evolve

from redthread.memory.cast import infer_cast
from redthread_core import Case, Check, Need, Plan, Reader, Scene, SceneSpec, Story, Text, words_in
from redthread_core.book import cast_sheet
from redthread_core.history import History
from redthread_core.records import from_data
from redthread_core.runner import Runner


def staged_plan(case: Case) -> Plan:
    words = max(20, Text(case.text).word_count)
    tables = case.scenes or (*({} for _ in case.earlier), case.spec)
    scenes = (
        from_data({"id": f"s{number}", "words": words, **table}, SceneSpec)
        for number, table in enumerate(tables, 1)
    )
    return Plan(from_data({"premise": "", **case.story}, Story), tuple(scenes))


def staged_scene(case: Case, inspector: Check | Reader, runner: Runner) -> Scene:
    """Earlier scenes are read by code alone, so that a model is shown only the case's text."""
    planned = case.story or case.spec or case.scenes or inspector.needs & {Need.SPEC, Need.STORY}
    plan = staged_plan(case) if planned else None
    texts = [Text(raw.strip()) for raw in (*case.earlier, case.text)]
    cast = (plan.story.cast if plan else ()) or infer_cast(texts)
    aliases = {alias: c.name for c in cast for alias in (c.name, *c.aliases)}
    history = History(cast_sheet(plan.story) if plan else (), aliases)
    language = plan.story.voice.language if plan else "en"
    scene = Scene(
        texts[0],
        history.view(),
        cast,
        language=language,
        voice=plan.story.voice if plan else None,
        planned=plan,
    )
    for following in texts[1:]:
        history.append(scene.text, runner.judge(scene).facts)
        scene = evolve(scene, text=following, past=history.view())
    return evolve(scene, last=case.last)


def misread(reader: Reader, case: Case, runner: Runner) -> str:
    """How a reader's facts differ from what its case expects; empty if they do not."""
    status, facts = runner.read(reader, staged_scene(case, reader, runner), deep=True)
    if status.status != "ran":
        return f"gave no usable answer ({status.reason})"
    read = [set(words_in(f"{fact.subject} {fact.predicate} {fact.object}")) for fact in facts]
    for phrase in (*case.expect, *case.reject):
        if any(words.issuperset(words_in(phrase)) for words in read) != (phrase in case.expect):
            return f"{'missed' if phrase in case.expect else 'wrongly read'} {phrase!r}"
    return ""


def exam_mistake(runner: Runner, probe: Check | Reader, case: Case) -> str:
    """What the runner's critic gets wrong about one control; empty if nothing."""
    if isinstance(probe, Reader):
        return misread(probe, case, runner)
    scene = staged_scene(case, probe, runner)
    status, found = runner.run(probe, evolve(scene, facts=runner.judge(scene).facts), deep=True)
    if status.status != "ran":
        return f"gave no usable answer ({status.reason})"
    if bool(found) == bool(case.kind):
        return ""
    return "saw a fault that is not there" if found else "missed the fault"
