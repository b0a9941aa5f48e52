"""Build the scene or the plan that a case describes, and mark a reading of it."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from redthread.memory.bible.names import read_names
from redthread.models.marking import Mark
from redthread_core import (
    Case,
    Check,
    Claim,
    Fact,
    Need,
    Plan,
    Reader,
    Record,
    Scene,
    SceneSpec,
    Story,
    Text,
    words_in,
)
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
    names = read_names(texts)
    cast = (plan.story.cast if plan else ()) or names.cast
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
        named=() if plan else names.named,
    )
    for following in texts[1:]:
        history.append(scene.text, _facts_of(scene, case, runner))
        scene = evolve(scene, text=following, past=history.view())
    return evolve(scene, last=case.last)


def scene_to_check(case: Case, check: Check, runner: Runner) -> Scene:
    """The staged scene, with its own facts and record too."""
    scene = staged_scene(case, check, runner)
    stated = (from_data({"quote": scene.text.raw, **table}, Claim) for table in case.claims)
    claims = tuple(evolve(claim, start=scene.text.raw.index(claim.quote)) for claim in stated)
    records = (Record(claims, examined=True),) if claims else ()
    return evolve(scene, facts=_facts_of(scene, case, runner), records=records)


def _facts_of(scene: Scene, case: Case, runner: Runner) -> tuple[Fact, ...]:
    if not case.facts:
        return runner.judge(scene).facts
    stated = (from_data({"quote": scene.text.raw, **table}, Fact) for table in case.facts)
    here = (fact for fact in stated if fact.scene == scene.number)
    return tuple(evolve(fact, start=scene.text.raw.index(fact.quote)) for fact in here)


def mark_reading(case: Case, reading: Sequence[Fact | Record]) -> Mark:
    said = [
        f"{f.subject} {f.predicate} {f.object} {f.source}" for f in reading if isinstance(f, Fact)
    ]
    said += [f"{c.sort} {c.text}" for r in reading if isinstance(r, Record) for c in r.claims]
    read = [set(words_in(line)) for line in said]

    def was_read(phrase: str) -> bool:
        return any(words.issuperset(words_in(phrase)) for words in read)

    false = [f"wrongly read {phrase!r}" for phrase in case.reject if was_read(phrase)]
    missed = [f"missed {phrase!r}" for phrase in case.expect if not was_read(phrase)]
    return Mark(len(case.expect) - len(missed), bool(false), next(iter((*false, *missed)), ""))
