"""Build the scene or the plan that a case describes."""

from __future__ import annotations

from attrs import evolve

from redthread.checking.cast import infer_cast
from redthread_core import Case, Check, Need, Plan, Reader, Scene, SceneSpec, Story, Text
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


def staged_scene(case: Case, examiner: Check | Reader, runner: Runner) -> Scene:
    """Earlier scenes are read by code alone, so that a model is shown only the case's text."""
    planned = case.story or case.spec or case.scenes or examiner.needs & {Need.SPEC, Need.STORY}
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
