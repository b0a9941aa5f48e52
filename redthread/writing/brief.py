"""What the writer is told about one scene, fitted to a budget."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from typing import Any

from attrs import evolve, frozen

from redthread.memory.people import mentioned
from redthread.memory.spoilers import Secrets, as_it_opens
from redthread.memory.wording import MUCH_THE_SAME, sentences, share_in
from redthread.resources import as_sentence, data, prompt
from redthread.writing.leading import staged
from redthread.writing.length import Length
from redthread.writing.tuning import Tuning
from redthread_core import Character, InputError, Scene, Text, estimate_tokens

#: An event is told by a passage that has this share of its words.
TOLD = 0.5
_POINT = re.compile(r"[:;] |(?<=\w{4}\.) |, (?=(?:because|and|but) )")
SO_FAR = ("farthest", "far", "near", "last")


class Need(IntEnum):
    """What a brief sheds first. Only a lack of context, and not the budget, sheds the last."""

    SLIGHT, SOME, MUCH, VITAL = range(4)


@frozen
class Part:
    """One line that a brief could do without."""

    section: str
    text: str
    need: Need
    #: The scene that it tells of, or 0.
    scene: int = 0


@frozen
class Brief:
    #: The same for every scene, so that the server's prefix cache hits.
    system: str
    #: The story so far and the people. The request for fresh beats begins with it too.
    memory: str
    task: str
    #: What happens, in order, in each of the turns in which it is drafted.
    turns: tuple[tuple[str, ...], ...]
    length: Length
    #: The names that the scene will use, and the words of any line that it is to quote.
    names: tuple[str, ...] = ()
    #: The brief without what it quotes from the book, which a scene may well say again.
    instructions: str = ""
    included: tuple[Part, ...] = ()
    left_out: tuple[Part, ...] = ()
    #: The task of a first turn that must not see what the later ones have to do.
    opening: str = ""
    #: The task with only its last step, for a writer that has lost it among the others.
    closing: str = ""

    @property
    def events(self) -> tuple[str, ...]:
        return tuple(chain.from_iterable(self.turns))

    @property
    def prompt(self) -> str:
        return f"{self.memory}\n\n{self.task}".strip()

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.system) + estimate_tokens(self.prompt)


def work_of(scene: Scene) -> tuple[list[str], list[str]]:
    """The scene's events, and what it owes that they do not already say."""
    spec, plan, clues = scene.spec, scene.plan, scene.story.clues
    events = [beat.intent for beat in spec.beats] or list(filter(None, [spec.summary]))
    owed = [event for _, event in scene.owed]
    owed += [t.secret for t in plan.story.threads if plan.reveal_scene(t) == scene.number]
    owed += [
        data("brief")["paid"].format(seen=clue.seen.rstrip("."), meaning=as_sentence(clue.meaning))
        for clue in (clues[paid] for paid in spec.pays)
        if clue.meaning
    ]
    fresh: list[str] = []
    for line in owed:
        if line not in " ".join((*events, *fresh)):
            fresh.append(line)
    return events, fresh


def make_brief(
    scene: Scene, tuning: Tuning, length: Length, parts: Sequence[Part] = (), note: str = ""
) -> Brief:
    """Shed the least needed parts to come within the budget, and refuse what has no room."""
    samples = enumerate(scene.story.voice.samples)
    parts = [*(Part("samples", s, Need.SOME if n else Need.VITAL) for n, s in samples), *parts]
    fields, room = _fields(scene, tuning, length, note), tuning.room(length.aim)
    events, owed = fields["events"], fields["obligations"]
    # What the beats already stage is not drafted a second time.
    steps = (*events, *(line for line in owed if share_in(line, " ".join(events)) < TOLD))
    count = max(1, min(len(steps), len(steps) if tuning.by_beats else length.turns))
    turns = tuple(
        steps[len(steps) * n // count : len(steps) * (n + 1) // count] for n in range(count)
    )
    # A led writer tells all that it is shown at once, and then tells it again.
    first = {"events": turns[0], "obligations": (), "summary": "", "last": False}
    first["words"] = length.of_a_turn(count)
    last = {"events": turns[-1], "summary": ""}

    def render(kept: Sequence[Part]) -> Brief:
        lines = defaultdict[str, list[str]](list)
        for part in kept:
            lines[part.section].append(part.text)
        system, memory, task = (
            prompt(f"brief_{name}", lines=lines, **fields) for name in ("system", "memory", "scene")
        )
        brief = Brief(system, memory, task, turns, length, _names(scene), included=tuple(kept))
        if tuning.led and turns[1:]:
            opening, closing = (
                prompt("brief_scene", lines=lines, **fields | part) for part in (first, last)
            )
            return evolve(brief, opening=opening, closing=closing)
        return brief

    # Among equals, the later goes first; but of the story so far, the earlier.
    order = [
        *(p for p in parts[::-1] if p.section not in SO_FAR),
        *(p for p in parts if p.section in SO_FAR),
    ]
    brief, queue = render(parts), sorted(order, key=lambda part: part.need)
    left_out: list[Part] = []
    budget = min(tuning.brief_tokens, room)
    while queue and brief.tokens > (room if queue[0].need is Need.VITAL else budget):
        left_out.append(queue.pop(0))
        brief = render([part for part in parts if part not in left_out])
    if brief.tokens > room:
        raise InputError(
            f"scene {scene.number}: the brief needs {brief.tokens} tokens, and the model's context "
            f"leaves {max(0, room)} beside the scene itself. Raise `context` in settings.toml and "
            "on the server, or shorten the premise, the notes or the scene."
        )
    bare = render(())
    return evolve(brief, instructions=f"{bare.system}\n{bare.prompt}", left_out=tuple(left_out))


def _fields(scene: Scene, tuning: Tuning, length: Length, note: str) -> dict[str, Any]:
    spec, story = scene.spec, scene.story
    secrets, throughout = (Secrets.kept_in(scene.plan, at) for at in (scene.number, 0))
    events, owed = staged(scene, length.turns, *work_of(scene)) if tuning.led else work_of(scene)
    spoken_of, opening = mentioned(" ".join((*events, *owed)), story), as_it_opens(story)
    previous = scene.plan.scenes[scene.number - 2] if scene.number > 1 else None
    hidden = secrets.secretly_dead(scene.plan, scene.number)
    people = [evolve(c, status="") if c.name in hidden else c for c in story.cast]
    people = people if tuning.tell_secrets else [_as_seen(c, secrets) for c in people]
    people = [_in_outline(c, scene) for c in people] if tuning.led else people
    clues = [story.clues[clue] for clue in spec.plants]
    forbidden = (rule for turn in spec.transitions for rule in turn.prohibitions)
    return {
        "story": story,
        "voice": story.voice,
        "premise": _as_far_as(1, scene, opening.premise) if tuning.led else opening.premise,
        "since": _since_the_opening(scene, opening.premise) if tuning.led else [],
        "notes": opening.notes,
        "calendar": "" if tuning.led else throughout.without_hints(story.calendar),
        "days_later": spec.day - previous.day if previous and previous.day and spec.day else None,
        "rules": [rule for rule in story.rules if not secrets.told_by(rule)],
        "spec": spec,
        "number": scene.number,
        "last": scene.last,
        "words": length.asked,
        "cast": [person for person in people if person.name in spec.cast],
        "mentioned": [c for c in people if c.name in spoken_of and c.name not in spec.cast],
        "carried": [story.short_name(n) for n in spec.cast if previous and n in previous.cast],
        "viewpoint": story.short_name(spec.viewpoint),
        "present": [story.short_name(name) for name in spec.cast],
        "following": "" if tuning.weak and not scene.following else _next_opening(scene, secrets),
        "written_next": scene.following is not None,
        "summary": "" if _is_said(spec.summary, " ".join((*events, *owed))) else spec.summary,
        "clues": [c for c in clues if not (tuning.led and _is_said(c.seen, " ".join(events)))],
        "events": events,
        "obligations": owed,
        "prohibitions": [rule for rule in forbidden if not secrets.told_by(rule)],
        "note": note,
        "led": tuning.led,
        "weak": tuning.weak,
        "points": [point for line in owed for point in _POINT.split(line)],
    }


def _is_said(summary: str, work: str) -> bool:
    return summary in work or share_in(summary, work) >= MUCH_THE_SAME


def _as_far_as(number: int, scene: Scene, premise: str) -> str:
    """Without the events of later scenes, into which a weak writer would run on."""
    plan = scene.plan
    later = [p.text for p in plan.story.promises if (plan.keeping(p) or 0) > number]
    return " ".join(sentence for sentence in sentences(premise) if sentence not in later)


def _since_the_opening(scene: Scene, premise: str) -> list[str]:
    """The events that it leaves out and that have now happened. They would spoil the prefix."""
    first = _as_far_as(1, scene, premise)
    return [s for s in sentences(_as_far_as(scene.number - 1, scene, premise)) if s not in first]


def _as_seen(person: Character, secrets: Secrets) -> Character:
    """What somebody wants may be the secret itself, in other words."""
    hiding = any(person.name in thread.known_to for thread in secrets.threads if thread.main)
    return evolve(
        person,
        role=secrets.without_hints(person.role),
        ties=secrets.without_hints(person.ties, knows=hiding),
        speech=secrets.without_hints(person.speech),
        want="" if hiding else secrets.without_hints(person.want),
    )


def _in_outline(person: Character, scene: Scene) -> Character:
    """A led writer recites a description in every scene, and the premise has the author's own."""
    premise = scene.story.premise
    named = person.name in mentioned(premise, scene.story) and scene.story.promises
    return evolve(person, speech="", want="", ties="") if named else evolve(person, speech="")


def _next_opening(scene: Scene, secrets: Secrets) -> str:
    """How the next scene is planned to begin, unless that would tell a secret or the ending."""
    plan, number = scene.plan, scene.number + 1
    if scene.last:
        return ""
    spec = plan.scenes[number - 1]
    opening = spec.beats[0].intent if spec.beats else spec.summary
    return "" if secrets.spoilt_by_scene(plan, number) or secrets.hinted_by(opening) else opening


def _names(scene: Scene) -> tuple[str, ...]:
    story, spec = scene.story, scene.spec
    lines = (story.premise, *story.notes, *(beat.intent for beat in spec.beats))
    quoted = (said.text.strip("“”‘’\"'.") for line in lines for said in Text(line).dialogue)
    return (*spec.cast, *dict.fromkeys(quoted))
