"""Change the story as the author asks in words, then the open scenes that the change touches."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from redthread.memory.people import mentioned
from redthread.memory.wording import share_in
from redthread.planning.asking import (
    NUMBER,
    TEXT,
    Planner,
    Question,
    Reading,
    Schema,
    fault,
    lines,
    list_of,
    offer,
    one_line,
)
from redthread.planning.names import is_taken, people_called, person_called
from redthread.planning.scene_form import Wishes
from redthread.planning.scenes import ask_for_scenes
from redthread.planning.schedule import new_state
from redthread.planning.story import DESCRIPTION, described, person_schema, with_newcomers
from redthread.planning.turns import names_schema
from redthread.planning.views import views
from redthread.resources import prompt
from redthread_core import (
    Character,
    Clue,
    Plan,
    SceneSpec,
    Story,
    Thread,
    Transition,
    object_schema,
)

Rows = Sequence[dict[str, Any]]
#: A note may bear on a turn that has this share of its words, though it names nobody.
NEAR = 0.3


@frozen
class Revision:
    plan: Plan
    #: The scenes that are planned again.
    replanned: tuple[int, ...]
    #: Those that the change touches too, and that stay because they are written or locked.
    stuck: tuple[int, ...]
    #: What the model says that it could not do.
    unmet: str


def ask_for_revision(planner: Planner, plan: Plan, request: str, free: Collection[int]) -> Revision:
    """Only the scenes numbered in `free` may change."""

    def read(answer: dict[str, Any]) -> Reading[Revision]:
        revised = _with_story(plan, answer, free)
        revised = _with_turns(revised, [row for row in answer["turns"] if row["scene"] in free])
        for row in (row for row in answer["scenes"] if row["scene"] in free):
            spec = revised.scenes[row["scene"] - 1]
            summary = one_line(row["summary"]) or spec.summary
            revised = revised.replacing(row["scene"], evolve(spec, summary=summary, beats=()))
        named = {row["scene"] for row in (*answer["turns"], *answer["scenes"])}
        touched = sorted((named | _touched(plan, revised)) & {*plan.numbers.values()})
        again = tuple(number for number in touched if number in free)
        stuck = tuple(number for number in touched if number not in free)
        unmet = one_line(answer["unmet"])
        idle = revised == plan and not (stuck or unmet)
        return Reading(Revision(revised, again, stuck, unmet), [fault("no_change")] * idle)

    def wording(full: bool) -> str:
        scenes = views(plan, plan.numbers.values())
        return prompt(
            "plan_revision", story=plan.story, scenes=scenes, free=free, request=request, full=full
        )

    expected = 1000 + len(plan.story.synopsis) // 3 + 50 * min(len(free), 100)
    question = Question("the revision", plan.story, wording, _fields(plan), read, expected, 0.4)
    revision = planner.ask(question)
    wishes = Wishes(notes=(request,))
    return evolve(revision, plan=ask_for_scenes(planner, revision.plan, revision.replanned, wishes))


def ask_for_turns(planner: Planner, plan: Plan, note: str, free: Collection[int]) -> Plan:
    """New events for the turns that a note overrules. Their scenes are the caller's to plan."""
    people = set(mentioned(note, plan.story))
    touched = [
        view
        for view in views(plan, free)
        if people.intersection(mentioned(view.due, plan.story)) or share_in(note, view.due) >= NEAR
    ]

    def read(answer: dict[str, Any]) -> Reading[Plan]:
        return Reading(_with_turns(plan, [row for row in answer["turns"] if row["scene"] in free]))

    def wording(full: bool) -> str:
        return prompt("plan_note", scenes=touched, note=note)

    fields, expected = {"turns": _fields(plan)["turns"]}, 200 + 40 * len(touched)
    question = Question("the note", plan.story, wording, fields, read, expected, 0.3)
    return planner.ask(question) if touched else plan


def _fields(plan: Plan) -> dict[str, Schema]:
    story = plan.story
    thread = offer(thread.id for thread in story.threads)
    people = names_schema(story)
    rows = {
        "promises": object_schema(id=offer(p.id for p in story.promises), text=TEXT),
        "cast": person_schema(TEXT),
        "threads": object_schema(id=thread, secret=TEXT, known_to=people, cover=TEXT, ends=TEXT),
        "clues": object_schema(id=offer(story.clues), seen=TEXT, meaning=TEXT),
        "turns": object_schema(scene=NUMBER, thread=thread, event=TEXT, name=TEXT),
        "scenes": object_schema(scene=NUMBER, summary=TEXT),
    }
    most = 10 + 2 * len(plan.scenes)
    lists = {key: list_of(row, 0, most) for key, row in rows.items()}
    return {"approach": TEXT, "synopsis": list_of(TEXT, 0, 30), **lists, "unmet": TEXT}


def _with_story(plan: Plan, answer: dict[str, Any], free: Collection[int]) -> Plan:
    old = plan.story
    texts = {row["id"]: one_line(row["text"]) for row in answer["promises"]}
    reworded = {p.text: texts[p.id] for p in old.promises if texts.get(p.id) and p.kind != "person"}
    story = _with_cast(_reworded(old, reworded), answer["cast"])
    fixed = [spec for number, spec in enumerate(plan.scenes, 1) if number not in free]
    seen = {clue for spec in fixed for clue in spec.plants}
    story = evolve(
        story,
        synopsis="\n\n".join(lines(answer["synopsis"])) or old.synopsis,
        threads=tuple(_thread(thread, answer, story, seen) for thread in story.threads),
    )

    def owing(turn: Transition) -> Transition:
        return evolve(turn, obligations=lines(reworded.get(o, o) for o in turn.obligations))

    scenes = (
        evolve(spec, transitions=tuple(map(owing, spec.transitions))) if number in free else spec
        for number, spec in enumerate(plan.scenes, 1)
    )
    return Plan(story, tuple(scenes))


def _reworded(story: Story, sentences: Mapping[str, str]) -> Story:
    """The author's own sentences, where the request overrules them."""

    def now(text: str) -> str:
        for was, new in sentences.items():
            # A promise is on one line, and has a full stop, where the premise may have neither.
            as_typed = r"\s+".join(map(re.escape, was.removesuffix(".").split())) + r"\.?"
            text = re.sub(as_typed, new.replace("\\", r"\\"), text)
        return text

    return evolve(
        story,
        premise=now(story.premise),
        ending=now(story.ending),
        notes=tuple(map(now, story.notes)),
        promises=tuple(evolve(p, text=sentences.get(p.text, p.text)) for p in story.promises),
        threads=tuple(evolve(t, secret=now(t.secret), payoff=now(t.payoff)) for t in story.threads),
    )


def _with_cast(story: Story, rows: Rows) -> Story:
    """Looks stay, since the prose may already have shown them."""
    changed: dict[str, Character] = {}
    for row in rows:
        person = person_called(one_line(row["name"]), story)
        if person and is_taken(one_line(row["name"]), story):
            status: Any = "" if row["status"] == "alive" else row["status"]
            cleared: dict[str, Any] = {
                p: "" for p, key in DESCRIPTION.items() if one_line(row[key])
            }
            changed[person.name] = described(evolve(person, status=status, **cleared), row)
    cast = tuple(changed.get(person.name, person) for person in story.cast)
    return with_newcomers(evolve(story, cast=cast), rows)


def _thread(thread: Thread, answer: dict[str, Any], story: Story, seen: Collection[str]) -> Thread:
    """What a written scene has shown of a clue stands. What it means may change."""
    clues = {row["id"]: row for row in answer["clues"]}

    def revised(clue: Clue) -> Clue:
        row = clues.get(clue.id, {"seen": "", "meaning": ""})
        shown = clue.seen if clue.id in seen else one_line(row["seen"]) or clue.seen
        taken_for = clue.taken_for if shown == clue.seen else ""
        return Clue(clue.id, shown, one_line(row["meaning"]) or clue.meaning, taken_for)

    for row in (row for row in answer["threads"] if row["id"] == thread.id):
        thread = evolve(
            thread,
            secret=one_line(row["secret"]) or thread.secret,
            known_to=people_called(row["known_to"], story) or thread.known_to,
            cover=one_line(row["cover"]) or thread.cover,
            payoff=one_line(row["ends"]) or thread.payoff,
        )
    return evolve(thread, clues=tuple(map(revised, thread.clues)))


def _with_turns(plan: Plan, rows: Rows) -> Plan:
    """New events for turns that are already there. Where they fall is the schedule's."""
    for row in rows:
        spec, event = plan.scenes[row["scene"] - 1], one_line(row["event"])
        turn = next((t for t in spec.transitions if t.thread == row["thread"]), None)
        if turn is None or not event:
            continue
        promised = {promise.text for promise in plan.story.promises if promise.kind == "secret"}
        owed = (event, *(line for line in turn.obligations if line in promised))
        turns = (evolve(t, obligations=owed) if t is turn else t for t in spec.transitions)
        plan = plan.replacing(row["scene"], evolve(spec, transitions=tuple(turns), beats=()))
        if turn.to and (name := one_line(row["name"])) not in ("", turn.to):
            plan = _with_state_renamed(plan, plan.story.thread(turn.thread), turn.to, name)
    return plan


def _with_state_renamed(plan: Plan, thread: Thread, old: str, name: str) -> Plan:
    names = {(thread.id, old): new_state(name, thread.states)}

    def turned(turn: Transition) -> Transition:
        requires = {of: names.get((of, state), state) for of, state in turn.requires.items()}
        return evolve(turn, to=names.get((turn.thread, turn.to), turn.to), requires=requires)

    def staged(spec: SceneSpec) -> SceneSpec:
        return evolve(spec, transitions=tuple(map(turned, spec.transitions)))

    renamed = evolve(
        thread,
        states=tuple(names.get((thread.id, state), state) for state in thread.states),
        reveal=names.get((thread.id, thread.reveal), thread.reveal),
    )
    threads = tuple(renamed if other is thread else other for other in plan.story.threads)
    return Plan(evolve(plan.story, threads=threads), tuple(map(staged, plan.scenes)))


def _touched(old: Plan, new: Plan) -> set[int]:
    """The scenes whose work has changed, whether or not the model listed them."""
    numbers = old.numbers.values()
    died = new.dead_before(1) - old.dead_before(1)
    return {
        now.number
        for was, now in zip(views(old, numbers), views(new, numbers), strict=True)
        if (was.due, was.pays) != (now.due, now.pays)
        or [clue.seen for clue in was.plants] != [clue.seen for clue in now.plants]
        or [thread.secret for thread in was.reveals] != [thread.secret for thread in now.reveals]
        or (died.intersection(now.spec.cast) and not now.spec.flashback)
    }
