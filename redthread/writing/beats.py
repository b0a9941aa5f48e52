"""Refresh a scene's beats from what has been written. Code keeps the plot in them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from redthread.memory.so_far import NEAR_SCENES, record_of
from redthread.memory.spoilers import Secrets
from redthread.memory.wording import closest, is_much_the_same, stems
from redthread.models.call_log import PLANNING, REPLANNING
from redthread.models.metered import MeteredModel
from redthread.planning.asking import NUMBER, TEXT, list_of, one_line
from redthread.planning.staging import beat_from
from redthread.resources import prompt
from redthread.writing.brief import Brief
from redthread_core import ContextError, Request, Scene, SceneSpec, Skip, ask_json, object_schema
from redthread_core.book import Book

#: A beat may have happened if one paragraph of the last scene has this share of its words.
RETOLD = 0.75
#: A beat that has this many of the words of what the scene owes must keep half of them.
CARRIES = 3
LATER_SCENES = 3


def refreshed(book: Book, scene: Scene, brief: Brief, model: MeteredModel, key: str) -> SceneSpec:
    spec, secrets = scene.spec, Secrets.kept_in(scene.plan, scene.number)
    beats, loose_ends = [beat.intent for beat in spec.beats], _loose_ends(book, scene, secrets)
    changeable = [n for n, beat in enumerate(beats, 1) if _may_change(book, scene, beat, model)]
    if spec.locked or not beats or not (changeable or loose_ends):
        return spec
    owed = [event for _, event in scene.owed]
    later = [s.summary for s in scene.plan.scenes[scene.number : -1][:LATER_SCENES] if s.summary]
    question = prompt(
        "beats",
        memory=brief.memory,
        loose_ends=loose_ends,
        present=[scene.story.short_name(name) for name in spec.cast],
        beats=beats,
        open=changeable,
        owed=owed,
        later=[line for line in later if not secrets.hinted_by(line)],
    )
    fields = {"changes": list_of(object_schema(beat=NUMBER, becomes=TEXT), 0, len(beats))}
    if loose_ends:
        fields["added"] = list_of(object_schema(after_beat=NUMBER, what_happens=TEXT), 0, 1)
    request = Request(
        "beats",
        question,
        150 + 90 * len(beats),
        brief.system,
        schema=object_schema(**fields),
        key=key,
    )
    try:
        answer = ask_json(model, evolve(request, temperature=0.3, seed=1), attempts=1).data
    except (Skip, ContextError):
        return spec
    changes = {
        row["beat"]: row["becomes"] for row in answer["changes"] if row["beat"] in changeable
    }
    clues = [scene.story.clues[clue].seen for clue in (*spec.plants, *spec.pays)]
    added = answer["added"] if loose_ends else []
    intents = _applied(beats, changes, added, stems(" ".join((*owed, *clues))) - secrets.names)
    standing = {beat.intent: beat for beat in spec.beats}
    if not intents or any(secrets.told_by(line) for line in intents if line not in standing):
        return spec
    made = (standing.get(line) or beat_from(line, spec.cast, scene.story) for line in intents)
    return evolve(spec, beats=tuple(made))


def _applied(
    beats: Sequence[str],
    changes: Mapping[int, str],
    added: Sequence[dict[str, Any]],
    plot: set[str],
) -> list[str]:
    slots = [[], *([beat] for beat in beats)]
    for number, becomes in changes.items():
        carried = stems(beats[number - 1]) & plot
        if len(carried) < CARRIES or 2 * len(carried & stems(becomes)) >= len(carried):
            slots[number] = [one_line(becomes)]
    for row in (row for row in added if 0 <= row["after_beat"] <= len(beats)):
        if not any(is_much_the_same(row["what_happens"], beat) for beat in beats):
            slots[row["after_beat"]].append(one_line(row["what_happens"]))
    return list(dict.fromkeys(line for slot in slots for line in slot if line))


def _loose_ends(book: Book, scene: Scene, secrets: Secrets) -> list[str]:
    records = [record_of(book.commit_at(scene.number - n)) for n in range(NEAR_SCENES, 0, -1)]
    claims = [c for r in records for c in r.of("loose end")] + records[-1].of("missing")
    lines = (claim.text for claim in claims if records[-1].examined)
    return [line for line in dict.fromkeys(lines) if not secrets.told_by(line)]


def _may_change(book: Book, scene: Scene, beat: str, model: MeteredModel) -> bool:
    """Without a summary to go by, a model may change only what code suspects has happened."""
    previous = book.commit_at(scene.number - 1)
    if previous is None or not _is_a_planners(beat, model):
        return False
    paragraphs = (paragraph.text for paragraph in book.text(previous).paragraphs)
    return record_of(previous).examined or closest(beat, paragraphs)[0] >= RETOLD


def _is_a_planners(beat: str, model: MeteredModel) -> bool:
    """A beat that is in no planning reply was written, or changed, by the author."""
    forms = {json.dumps(beat, ensure_ascii=escaped) for escaped in (True, False)}
    replies = (call.reply.text for call in model.log.calls if call.role in (PLANNING, REPLANNING))
    return any(form in reply for reply in replies for form in forms)
