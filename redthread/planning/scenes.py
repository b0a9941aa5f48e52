"""Plan the scenes of one chapter. Their turns, clues and lengths are not the model's to give."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve, frozen

from redthread.events import ScenePlanned
from redthread.memory.people import mentioned
from redthread.memory.spoilers import as_it_opens
from redthread.memory.wording import is_much_the_same, sentences
from redthread.planning.asking import (
    NUMBER,
    TEXT,
    Planner,
    PlanningError,
    Question,
    Reading,
    Schema,
    choice,
    fault,
    lines,
    list_of,
    offer,
    one_line,
)
from redthread.planning.chapters import as_title
from redthread.planning.names import people_called, person_called
from redthread.planning.promises import says
from redthread.planning.proofing import SPOILER, WORDING, findings_in
from redthread.planning.scale import AMPLE_CONTEXT, LONG_FROM
from redthread.planning.staging import beat_from, viewpoints_in, with_people
from redthread.planning.views import SceneView, blind_until, by_chapter, secrets_kept, views
from redthread.resources import prompt
from redthread_core import ContextError, Plan, SceneSpec, object_schema

MOST_AT_ONCE = 5
#: Scenes in view before and after a chapter, with ample context and without.
BEHIND, AHEAD = {True: 60, False: 4}, {True: 12, False: 2}
WORDS_A_BEAT = 250
SCENE_TOKENS = 380
#: Somebody who has been off stage for this many scenes is brought to the model's mind.
FORGOTTEN = 10


@frozen
class Wishes:
    #: Those through whom a scene may be seen; by default, those who have been so far.
    viewpoints: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    #: Tells apart two askings for the same scenes.
    key: str = ""


def ask_for_scenes(planner: Planner, plan: Plan, numbers: Sequence[int], wishes: Wishes) -> Plan:
    """A chapter to a call. A locked scene gets only what it lacks, such as its day."""
    wishes = evolve(wishes, viewpoints=wishes.viewpoints or viewpoints_in(plan))
    for batch in _batches(planner, plan, numbers):
        plan = _ask_together_or_apart(planner, plan, batch, wishes)
        for number in batch:
            summary = plan.scenes[number - 1].summary
            planner.monitor.emit(ScenePlanned(number, len(plan.scenes), summary))
        planner.monitor.stop_if_cancelled()
    return plan


def _batches(planner: Planner, plan: Plan, numbers: Sequence[int]) -> Iterator[list[int]]:
    sight = blind_until(plan, planner.discreet)
    for chapter in by_chapter(plan, numbers):
        parts = [chapter]
        # The extra call counts as a second asking, which the shortest story may have used up.
        if chapter[0] < sight <= chapter[-1] and (planner.second_askings or chapter[0] > 1):
            planner.second_askings = max(0, planner.second_askings - 1)
            parts = [[n for n in chapter if n < sight], [n for n in chapter if n >= sight]]
        for part in parts:
            yield from (part[at : at + MOST_AT_ONCE] for at in range(0, len(part), MOST_AT_ONCE))


def _ask_together_or_apart(
    planner: Planner, plan: Plan, batch: Sequence[int], wishes: Wishes
) -> Plan:
    if batch[1:]:
        with suppress(PlanningError, ContextError):
            return planner.ask(_question(planner, plan, batch, wishes), attempts=2)
    for number in batch:
        plan = planner.ask(_question(planner, plan, [number], wishes))
    return plan


def _question(planner: Planner, plan: Plan, batch: Sequence[int], wishes: Wishes) -> Question[Plan]:
    scenes, first, last = views(plan, batch), batch[0], batch[-1]
    chapter = scenes[0].spec.chapter
    opens = first == 1 or plan.scenes[first - 2].chapter != chapter
    untitled = opens and not scenes[0].spec.chapter_title
    sight = blind_until(plan, planner.discreet)
    blind = last < sight
    shapes = {view.number: _shape(plan, view, wishes) for view in scenes}
    fields = {f"scene_{number}": object_schema(**shape) for number, shape in shapes.items()}

    def read(answer: dict[str, Any]) -> Reading[Plan]:
        made, faults = plan, list[str]()
        for view in scenes:
            given = {key: answer[f"scene_{view.number}"][key] for key in shapes[view.number]}
            faults += _reply_faults(made, view.number, given)
            spec = _filled(made, view, given, wishes)
            if untitled and view.number == first:
                spec = evolve(spec, chapter_title=as_title(answer["chapter_title"]))
            made = made.replacing(view.number, spec)
        proofed = _proofed(planner, made, batch)
        return Reading(proofed.value, [*proofed.faults, *faults, *_dull(made, batch)])

    def wording(full: bool) -> str:
        ample = planner.model.capabilities.context >= AMPLE_CONTEXT
        behind, ahead = (BEHIND[ample], AHEAD[ample]) if full else (1, 1)
        return prompt(
            "plan_scenes",
            story=plan.story,
            total=len(plan.scenes),
            earlier=views(plan, range(first - behind, first)),
            scenes=scenes,
            between=views(plan, (n for n in range(first, last) if n not in batch)),
            later=views(
                plan, range(last + 1, min(last + 1 + ahead, sight) if blind else last + 1 + ahead)
            ),
            secrets=secrets_kept(plan, first) if full and not blind else [],
            blind=blind,
            dead=sorted(plan.dead_before(first)),
            forgotten=_forgotten(plan, first),
            asked={key for shape in shapes.values() for key in shape},
            viewpoints=wishes.viewpoints,
            beats={view.number: _beats(view.spec) for view in scenes},
            untitled=untitled,
            notes=wishes.notes,
        )

    subject = f"scene {first}" if first == last else f"scenes {first} to {last}"
    return Question(
        subject,
        as_it_opens(plan.story) if blind else plan.story,
        wording,
        fields | ({"chapter_title": TEXT} if untitled else {}),
        read,
        100 + SCENE_TOKENS * len(batch),
        key=wishes.key,
    )


def _beats(spec: SceneSpec) -> int:
    return min(max(2, round(spec.words / WORDS_A_BEAT)), 6)


def _seers(plan: Plan, number: int, wishes: Wishes) -> list[str]:
    """Nobody but the lead may be seen from inside while they know the hidden truth."""
    dead = plan.dead_before(number)
    knowing = {
        name
        for thread, at in secrets_kept(plan, number)
        if thread.main and at > number
        for name in thread.known_to
    }
    lead, *others = wishes.viewpoints or [""]
    seers = [lead, *(name for name in others if name not in knowing)]
    return [name for name in seers if name and name not in dead]


def _shape(plan: Plan, view: SceneView, wishes: Wishes) -> dict[str, Schema]:
    spec, story, dead = view.spec, plan.story, plan.dead_before(view.number)
    shape: dict[str, Schema] = {"day": NUMBER, "time": TEXT}
    if spec.locked:
        return shape | ({} if spec.setting else {"place": TEXT}) | {"change": TEXT}
    long, english = len(plan.scenes) >= LONG_FROM, story.voice.language.startswith("en")
    people = [person.name for person in story.cast if long or person.name not in dead]
    shape |= {"place": TEXT, **({"flashback": choice(["no", "yes"])} if long else {})}
    if (seers := _seers(plan, view.number, wishes))[1:]:
        shape["viewpoint"] = offer(seers)
    shape["cast"] = list_of(offer(people), 1, len(people))
    # Made to go on when it has finished, a model fills the list with scraps of JSON.
    shape["beats"] = list_of(TEXT, 1, _beats(spec) + 1)
    # In a short story the turn is summary enough, unless the scene is being planned again.
    shape |= {"summary": TEXT} if long or spec.summary or not view.due else {}
    shape["change"] = TEXT
    if long or not english or says("death", view.due):
        shape["deaths"] = list_of(offer(name for name in people if name not in dead), 0, 3)
    return shape


def _day_before(plan: Plan, number: int) -> int:
    earlier = (spec for spec in reversed(plan.scenes[: number - 1]) if not spec.flashback)
    return next((spec.day for spec in earlier if spec.day), 0)


def _filled(plan: Plan, view: SceneView, given: dict[str, Any], wishes: Wishes) -> SceneSpec:
    story, number = plan.story, view.number
    spec = evolve(
        view.spec,
        day=max(1, given["day"], _day_before(plan, number)),
        time=one_line(given["time"]),
        setting=one_line(given.get("place", "")) or view.spec.setting,
        change=one_line(given["change"]),
    )
    if spec.locked:
        return spec
    intents = lines(given["beats"])
    if not intents:
        raise ValueError(fault("blank", what=f"`beats` of scene {number}"))
    flashback, dead = given.get("flashback") == "yes", plan.dead_before(number)
    seers = _seers(plan, number, wishes)
    cast = [n for n in people_called(given["cast"], story) if flashback or n not in dead]
    chosen = [n for n in people_called([given.get("viewpoint", "")], story) if n in seers]
    viewpoint = (chosen or [name for name in seers if name in cast] or seers or cast or [""])[0]
    summary = one_line(given.get("summary", "")) or spec.summary or view.first_due or intents[-1]
    spec = evolve(spec, viewpoint=viewpoint, cast=tuple(cast), summary=summary, flashback=flashback)
    spec = with_people(spec, story, dead)
    return evolve(
        spec,
        beats=tuple(beat_from(intent, spec.cast, story) for intent in intents),
        deaths=() if flashback else _deaths(plan, view, given, " ".join((*intents, summary))),
    )


def _deaths(plan: Plan, view: SceneView, given: dict[str, Any], told: str) -> tuple[str, ...]:
    """Those that the scene's own words bear out. A wrong one would take a person off the stage."""
    story, english = plan.story, plan.story.voice.language.startswith("en")
    grave = [line for line in sentences(f"{view.due} {told}") if not english or says("death", line)]
    named = set(mentioned(" ".join(grave), story)) - plan.dead_before(view.number)
    if story.cast and view.number < len(plan.scenes):
        named.discard(story.cast[0].name)
    return tuple(name for name in people_called(given.get("deaths", []), story) if name in named)


def _reply_faults(plan: Plan, number: int, given: dict[str, Any]) -> Iterator[str]:
    before, flashback = _day_before(plan, number), given.get("flashback") == "yes"
    if given["day"] < before and not flashback:
        yield fault("backwards", number=number, day=given["day"], before=before)
    for name in given.get("cast", ()):
        if not (person := person_called(name, plan.story)):
            yield fault("stranger", number=number, name=one_line(name))
        elif not flashback and person.name in plan.dead_before(number):
            yield fault("dead", number=number, name=person.name)


def _proofed(planner: Planner, plan: Plan, batch: Sequence[int]) -> Reading[Plan]:
    """With what the audit finds in the new wording, and without any line that tells a secret."""
    faults, kinds = [], planner.runner.registry.kinds
    for finding in findings_in(planner.runner, plan, batch, WORDING):
        view, told = views(plan, [finding.scene])[0], finding.about
        spec = view.spec
        own = (spec.summary, *(beat.intent for beat in spec.beats))
        if spec.locked or not any(told in line for line in own):
            continue
        faults.append(fault("finding", number=finding.scene, message=finding.message))
        beats = tuple(beat for beat in spec.beats if beat.intent != told)
        if SPOILER in kinds[finding.kind].tags and beats:
            summary = view.first_due or beats[-1].intent if spec.summary == told else spec.summary
            plan = plan.replacing(finding.scene, evolve(spec, beats=beats, summary=summary))
    return Reading(plan, faults)


def _dull(plan: Plan, batch: Sequence[int]) -> Iterator[str]:
    specs = [plan.scenes[number - 1] for number in batch if not plan.scenes[number - 1].locked]
    recent = [spec.summary for spec in plan.scenes[max(0, batch[0] - 6) : batch[0] - 1]]
    for spec in specs:
        if any(is_much_the_same(spec.summary, summary) for summary in recent):
            yield fault("twice", text=spec.summary)
        recent.append(spec.summary)
    company = Counter(frozenset(spec.cast) for spec in specs)
    if len(plan.scenes) >= LONG_FROM and plan.story.cast[3:] and len(specs) > 2 > len(company):
        yield fault("same_company")


def _forgotten(plan: Plan, number: int) -> list[str]:
    if number <= FORGOTTEN:
        return []
    seen = {name for spec in plan.scenes[number - 1 - FORGOTTEN : number - 1] for name in spec.cast}
    seen |= plan.dead_before(number)
    return [c.name for c in plan.story.cast if not c.status and c.name not in seen]
