"""A plan that follows the author's outline. No subplot, secret or event is invented for it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from redthread.memory.bible.names import read_names
from redthread.memory.people import mentioned
from redthread.memory.wording import sentences, share_in
from redthread.planning.keeping import TOUCHED, name_for
from redthread.planning.names import with_short_names
from redthread.planning.scale import SCENE_WORDS
from redthread.planning.schedule import DORMANT, chapter_numbers, new_state
from redthread.planning.staging import beat_from, with_people
from redthread.planning.typed import pattern
from redthread.resources import as_sentence, gist
from redthread.store import plan_files
from redthread_core import (
    Beat,
    Character,
    InputError,
    Plan,
    SceneSpec,
    Story,
    Text,
    Thread,
    Transition,
)

#: An outline's scene that would be longer than this gets scenes that lead up to it.
LONGEST_SCENE = 2000


def with_named_people(story: Story, outline: Sequence[SceneSpec]) -> Story:
    """Add the people whom the outline names and the cast lacks."""
    lines = [line for spec in outline for line in (spec.summary, *(b.intent for b in spec.beats))]
    stated = [Character(name) for spec in outline for name in (spec.viewpoint, *spec.cast) if name]
    texts = [Text(line) for line in (*map(as_sentence, lines), story.premise)]
    whole = "\n".join(text.raw for text in texts)
    named = (
        Character(e.name, pronoun=e.pronoun, aliases=e.aliases)
        for e in read_names(texts).entries
        if e.sort != "place" and e.mentions
    )
    inferred = [person for person in named if _is_somebody(person, whole)]
    cast = with_short_names(story.cast)
    for person in (*inferred, *stated):
        known = {
            part.casefold()
            for c in cast
            for name in (c.name, *c.aliases)
            for part in (name, *name.split())
        }
        if known.isdisjoint(name.casefold() for name in (person.name, *person.aliases)):
            cast = (*cast, person)
    return evolve(story, cast=with_short_names(cast))


def _is_somebody(person: Character, outline: str) -> bool:
    """An outline has too few words to tell by numbers, so one sighting as a person is needed."""
    if pattern("labels").fullmatch(person.name.split()[0]):
        return False
    season = pattern("seasons").fullmatch(person.name)
    names = "|".join(map(re.escape, (person.name, *person.aliases)))
    for found in re.finditer(rf"\b(?:{names})\b", outline):
        before = re.sub(
            r"(?:[A-Z]\w+\.? )+$", "", outline[max(0, found.start() - 40) : found.start()]
        )
        after = outline[found.end() : found.end() + 30]
        personal = pattern("before_people").search(before)
        placed = pattern("before_things").search(before) and not personal
        acts = pattern("after_people").match(after)
        if season:  # Summer may be a woman
            acts = None if placed or pattern("weather").match(after) else acts
        if acts or not (placed or season):
            return True
    return False


def authored_scene(spec: SceneSpec, story: Story, before: Sequence[str]) -> SceneSpec:
    """The author's scene, locked. Where it says "they" or names nobody, `before` are meant."""
    intents = [beat.intent for beat in spec.beats] or [s.text for s in Text(spec.summary).sentences]
    named = mentioned(" ".join((*spec.cast, spec.summary, *intents)), story)
    dead = {c.name for c in story.cast if c.status == "dead"}
    named = [name for name in named if name not in dead or name in spec.cast]
    if not named or (not named[1:] and pattern("plural").search(" ".join(intents))):
        named = list(dict.fromkeys((*named, *before)))[:2]
    parts = {
        part.casefold(): c.name
        for c in reversed(story.cast)
        for part in (*c.name.split(), *c.aliases, c.name)
    }
    spec = evolve(
        spec,
        locked=True,
        viewpoint=parts.get(spec.viewpoint.casefold(), ""),
        cast=tuple(named),
        summary=spec.summary or "".join(intents[-1:]),
    )
    spec = with_people(spec, story)
    return evolve(spec, beats=tuple(beat_from(intent, spec.cast, story) for intent in intents))


def outlined_plan(story: Story, outline: Sequence[SceneSpec], words: int) -> Plan:
    """Scenes that are not locked are left for the planner to fill."""
    specs = [spec for sized in _sized(outline, words) for spec in _spread(sized)]
    chaptered = outline[-1].chapter > 1 or bool(outline[0].chapter_title)
    chapters, turns = chapter_numbers(len(specs)), {0: DORMANT}
    for number, spec in enumerate(specs, 1):
        if spec.locked:
            event = spec.summary or "".join(beat.intent for beat in spec.beats[-1:])
            turns[number] = new_state(name_for(event) or f"scene {number}", turns.values())
    thread = Thread(
        "main",
        sentences(gist(story.premise) or outline[0].summary or story.title)[0],
        tuple(turns.values()),
        main=True,
        cast=tuple(c.name for c in story.cast if c.status != "dead")[:2],
        payoff=story.ending or outline[-1].summary,
    )
    story = evolve(story, threads=(thread,), own_schedule=True)
    placed: list[SceneSpec] = []
    for number, spec in enumerate(specs, 1):
        before = (*(placed[-1].cast if placed else ()), *thread.cast)
        spec = authored_scene(spec, story, before) if spec.locked else spec
        endings = (promise.text for promise in story.promises if promise.kind == "ending")
        owed = (spec.summary, *(endings if number == len(specs) else ()))
        placed.append(
            evolve(
                spec,
                id=f"s{number}",
                chapter=spec.chapter if chaptered else chapters[number - 1],
                depends=(f"s{number - 1}",) if number > 1 else (),
                transitions=(
                    Transition(
                        "main", turns.get(number, ""), obligations=tuple(filter(None, owed))
                    ),
                ),
            )
        )
    return _with_promises(Plan(story, tuple(placed)))


def _with_promises(plan: Plan) -> Plan:
    """Mark the scene that tells each promise. One that the outline lacks is left for the audit."""
    told = [" ".join((spec.summary, *(beat.intent for beat in spec.beats))) for spec in plan.scenes]
    for promise in plan.story.promises:
        shares = [share_in(promise.text, said) for said in told]
        if promise.kind == "ending":
            at = len(told) - 1
        elif promise.kind in ("event", "secret") and max(shares) >= TOUCHED:
            at = shares.index(max(shares))
        else:
            continue
        spec = plan.scenes[at]
        plan = plan.replacing(at + 1, evolve(spec, keeps=(*spec.keeps, promise.id)))
    return plan


def require_room(outline: Sequence[SceneSpec], words: int) -> None:
    list(_sized(outline, words))


def _sized(outline: Sequence[SceneSpec], words: int) -> Iterator[SceneSpec]:
    """Share out the words that the author has not. `locked` marks the lengths that they gave."""
    left, sharing = words - sum(spec.words for spec in outline), sum(not s.words for s in outline)
    for number, spec in enumerate(outline, 1):
        share = spec.words or left // sharing
        if share < plan_files.SCENE_WORDS[0] or spec.words > plan_files.SCENE_WORDS[-1]:
            raise InputError(
                f"scene {number} of the outline would have {share:,} words, and a scene takes from "
                f"{plan_files.SCENE_WORDS[0]} to {plan_files.SCENE_WORDS[-1]:,}. Change --words, "
                "or the lengths in the outline."
            )
        if not spec.words:
            left, sharing = left - share, sharing - 1
        yield evolve(spec, words=share, locked=bool(spec.words))


def _spread(spec: SceneSpec) -> Iterator[SceneSpec]:
    """One scene, or several where it has too many words: by its own beats, then by lead-ups."""
    if spec.locked or spec.words <= LONGEST_SCENE:
        yield evolve(spec, locked=True)
        return
    count = math.ceil(spec.words / (SCENE_WORDS * 1.4))
    beats = spec.beats or tuple(Beat(sentence.text) for sentence in Text(spec.summary).sentences)
    own = max(1, min(count, len(beats)))
    for index in range(count):
        words = spec.words * (index + 1) // count - spec.words * index // count
        title, at = "" if index else spec.chapter_title, index - (count - own)
        if at < 0:
            yield SceneSpec("", words, spec.chapter, title)
            continue
        part = beats[len(beats) * at // own : len(beats) * (at + 1) // own]
        summary = spec.summary if spec.beats and at == own - 1 else " ".join(b.intent for b in part)
        yield evolve(
            spec, words=words, chapter_title=title, summary=summary, beats=part, locked=True
        )
