"""What a model is asked of one scene, and what code takes from its answer."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from attrs import evolve, frozen

from redthread.memory.people import holder_of, mentioned
from redthread.memory.wording import says, sentences
from redthread.planning.asking import (
    NUMBER,
    TEXT,
    Schema,
    as_day,
    choice,
    fault,
    lines,
    list_of,
    offer,
    one_line,
)
from redthread.planning.names import as_spelt, people_called, person_called
from redthread.planning.pronouns import with_subject_named
from redthread.planning.scale import LONG_FROM
from redthread.planning.staging import acting_in, beat_from, with_people
from redthread.planning.verbatim import verbatim_beats
from redthread.planning.views import SceneView, secrets_kept
from redthread.resources import data
from redthread_core import Character, Plan, SceneSpec, Story, count_words

#: A long book's beats are longer sentences, and too many of them leave the writer no room.
WORDS_A_BEAT, WORDS_A_LONG_BEAT, FEWEST_BEATS = 250, 350, 2


@frozen
class Wishes:
    #: Those through whom a scene may be seen; by default, those who have been so far.
    viewpoints: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    #: Tells apart two askings for the same scenes.
    key: str = ""
    #: The scenes that are being planned. The others stand, and these must fit between them.
    open: frozenset[int] = frozenset()
    #: Whether a scene's turn is its beats, and the model is asked for none.
    verbatim: bool = False

    def is_long(self, plan: Plan) -> bool:
        return len(plan.scenes) >= LONG_FROM and not self.verbatim


def beats_for(plan: Plan, spec: SceneSpec) -> int:
    each = WORDS_A_LONG_BEAT if len(plan.scenes) >= LONG_FROM else WORDS_A_BEAT
    return min(max(FEWEST_BEATS, round(spec.words / each)), 6)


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


def form_for(plan: Plan, view: SceneView, wishes: Wishes) -> dict[str, Schema]:
    spec, story, dead = view.spec, plan.story, plan.dead_before(view.number)
    shape: dict[str, Schema] = {"day": NUMBER, "time": TEXT}
    if spec.locked:
        return shape | ({} if spec.setting else {"place": TEXT}) | {"change": TEXT}
    long, english = wishes.is_long(plan), story.voice.language.startswith("en")
    people = [
        person.name for person in story.cast if long or spec.flashback or person.name not in dead
    ]
    shape |= {"place": TEXT, **({"flashback": choice(["no", "yes"])} if long else {})}
    if (seers := _seers(plan, view.number, wishes))[1:]:
        shape["viewpoint"] = offer(seers)
    shape["cast"] = list_of(offer(people), 1, len(people))
    if not (wishes.verbatim and verbatim_beats(view, story)):
        # The schema asks for few: made to go on, a model fills the list with scraps of JSON.
        shape["beats"] = list_of(TEXT, FEWEST_BEATS, beats_for(plan, spec) + 1)
        # In a short story the turn is summary enough, unless the scene is being planned again.
        shape |= {"summary": TEXT} if long or spec.summary or not view.due else {}
        shape["change"] = TEXT
    if long or not english or says("death", view.due):
        shape["deaths"] = list_of(offer(name for name in people if name not in dead), 0, 3)
    return shape


def _day_before(plan: Plan, number: int) -> int:
    earlier = (spec for spec in reversed(plan.scenes[: number - 1]) if not spec.flashback)
    return next((spec.day for spec in earlier if spec.day), 0)


def _part_of_day(time: str) -> int | None:
    """Its place in the day, if it names just one part of it."""
    parts = data("planning")["parts_of_the_day"]
    named = [at for at, part in enumerate(parts) if re.search(part, time, re.IGNORECASE)]
    return named[0] if len(named) == 1 else None


def _first_day(plan: Plan, number: int, given: dict[str, Any]) -> int:
    """A morning that follows an evening is the next day's, whatever day the model gives it."""
    day, previous = _day_before(plan, number), plan.scenes[max(0, number - 2)]
    if not day or previous.flashback or _is_flashback(plan.scenes[number - 1], given):
        return day
    then, now = _part_of_day(previous.time), _part_of_day(given["time"])
    return day + (then is not None and now is not None and now < then)


def filled(plan: Plan, view: SceneView, given: dict[str, Any], wishes: Wishes) -> SceneSpec:
    story, number = plan.story, view.number
    if wishes.verbatim and (own := verbatim_beats(view, story)):
        given = {"beats": own, "summary": own[0], "change": own[-1]} | given
    later = enumerate(plan.scenes[number:], number + 1)
    standing = [spec for at, spec in later if at not in wishes.open and not spec.flashback]
    day = max(as_day(given["day"]), _first_day(plan, number, given))
    latest = next((spec.day for spec in standing if spec.day), day)
    place = _worded(given.get("place", ""))
    spec = evolve(
        view.spec,
        day=max(1, min(day, latest), _day_before(plan, number)),
        time=one_line(given["time"]),
        setting=(as_spelt(place, story) if wishes.verbatim else place)
        or view.spec.setting
        or story.setting,
        change=_worded(given["change"]),
    )
    if spec.locked:
        return spec
    # Where the model has given only scraps, the scene stands on the work that it already has.
    intents = _events(given) or lines(view.events)
    intents = intents or lines([spec.summary])
    if not intents:
        raise ValueError(fault("blank", what=f"`beats` of scene {number}"))
    flashback, dead = _is_flashback(spec, given), plan.dead_before(number)
    seers = _seers(plan, number, wishes)
    cast = [*people_called(given["cast"], story)]
    if not wishes.is_long(plan):
        cast += acting_in(intents, story) + _named_by_the_author(view, story)
        # Alone, the lead could only think the solution.
        secrets = " ".join(thread.secret for thread in view.reveals if {*cast} <= {*seers})
        living = {person.name for person in story.cast if not person.status} - {*seers}
        holders = (holder_of(thread.secret, story) for thread in view.reveals)
        cast += [name for name in holders if name in living]
        cast += [name for name in mentioned(secrets, story) if name in living][:1]
    cast = [name for name in dict.fromkeys(cast) if flashback or name not in dead]
    chosen = [n for n in people_called([given.get("viewpoint", "")], story) if n in seers]
    viewpoint = (chosen or [name for name in seers if name in cast] or seers or cast or [""])[0]
    summary = one_line(given.get("summary", "")) or spec.summary or view.first_due or intents[-1]
    spec = evolve(spec, viewpoint=viewpoint, cast=tuple(cast), summary=summary, flashback=flashback)
    spec = with_people(spec, story, dead)
    needed = {name for other in standing for name in other.cast}
    deaths = () if flashback else _deaths(plan, view, given, " ".join((*intents, summary)))
    return evolve(
        spec,
        beats=tuple(beat_from(intent, spec.cast, story) for intent in intents),
        deaths=tuple(name for name in deaths if name not in needed),
    )


def _named_by_the_author(view: SceneView, story: Story) -> list[str]:
    """The living in those of the author's events that the scene is to stage."""
    due = (p for p in story.promises if p.kind in ("event", "ending") and p.id in view.spec.keeps)
    events = (with_subject_named(promise.text, story) for promise in due)
    living = {person.name for person in story.cast if not person.status}
    return [name for name in mentioned(" ".join(events), story) if name in living]


def _events(given: dict[str, Any]) -> tuple[str, ...]:
    return tuple(beat for beat in lines(given["beats"]) if count_words(beat) > 1)


def _worded(answer: str) -> str:
    return one_line(answer) if any(map(str.isalpha, answer)) else ""


def _is_flashback(spec: SceneSpec, given: dict[str, Any]) -> bool:
    return bool(given["flashback"] == "yes") if "flashback" in given else spec.flashback


def _deaths(plan: Plan, view: SceneView, given: dict[str, Any], told: str) -> tuple[str, ...]:
    """Those that the scene's own words bear out. A wrong one would take a person off the stage."""
    story, english = plan.story, plan.story.voice.language.startswith("en")
    grave = [line for line in sentences(f"{view.due} {told}") if not english or says("death", line)]
    named = set(mentioned(" ".join(grave), story)) - plan.dead_before(view.number)
    if story.cast and view.number < len(plan.scenes):
        named.discard(story.cast[0].name)
    named -= _acting_later(plan, view.number)
    answered = (name for name in people_called(given.get("deaths", []), story) if name in named)
    promised = [p.text for p in story.promises if p.id in view.spec.keeps and p.text in view.due]
    living = (c for c in story.cast[1:] if c.name not in plan.dead_before(view.number))
    stated = (c.name for c in living if any(says("dies", p, _called(c, story)) for p in promised))
    return tuple(dict.fromkeys((*answered, *stated)))


def _acting_later(plan: Plan, number: int) -> set[str]:
    """Those who, in the author's own words, do something in a later scene."""
    later = {promise for spec in plan.scenes[number:] for promise in spec.keeps}
    promised = [p.text for p in plan.story.promises if p.id in later and p.kind != "person"]
    return {
        person.name
        for person in plan.story.cast
        if any(says("acts_now", line, (person.name, *person.aliases)) for line in promised)
    }


def _called(person: Character, story: Story) -> tuple[str, ...]:
    """With "the captain", if nobody else is one."""
    offices = {c.name: {c.role.lower().rstrip("."), c.name.split()[0].lower()} for c in story.cast}
    own = offices.pop(person.name).difference([""], *offices.values())
    return (person.name, *person.aliases, *(f"the {office}" for office in sorted(own)))


def reply_faults(plan: Plan, number: int, given: dict[str, Any]) -> Iterator[str]:
    before, flashback = _day_before(plan, number), _is_flashback(plan.scenes[number - 1], given)
    if given["day"] < before and not flashback:
        yield fault("backwards", number=number, day=given["day"], before=before)
    if "beats" in given and not _events(given):
        yield fault("blank", what=f"`beats` of scene {number}")
    for name in given.get("cast", ()):
        if not (person := person_called(name, plan.story)):
            yield fault("stranger", number=number, name=one_line(name))
        elif not flashback and person.name in plan.dead_before(number):
            yield fault("dead", number=number, name=person.name)
