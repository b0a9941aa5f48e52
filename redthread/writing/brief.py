"""What the writer is told about one scene."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any

from attrs import evolve, frozen

from redthread.memory import recall
from redthread.memory.people import mentioned
from redthread.memory.spoilers import as_it_opens
from redthread.resources import prompt
from redthread.store.settings import Mechanism
from redthread_core import (
    InputError,
    Scene,
    SceneSpec,
    estimate_tokens,
    words_in,
)

#: A rule that shares this much of a secret's wording would give the secret away.
GIVES_AWAY = 0.6
#: An event is told if this share of its longer words appear.
TOLD = 0.5


@frozen
class Brief:
    #: The same for every scene, so that the server's prefix cache hits.
    system: str
    prompt: str
    #: What happens, in order, for drafting piece by piece.
    events: tuple[str, ...]
    words: int
    #: The names that the scene will use.
    names: tuple[str, ...] = ()
    #: The brief without what it quotes from the book, which a scene may well say again.
    instructions: str = ""
    #: In the book's last scene, the event that it ends with; None in any other.
    finale: str | None = None

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.system) + estimate_tokens(self.prompt)


def make_brief(
    scene: Scene,
    *,
    words: int,
    budget: int,
    room: int,
    avoid: Sequence[str] = (),
    note: str = "",
    without: Collection[Mechanism] = (),
) -> Brief:
    """Shed the least needed parts to come within `budget` tokens, and refuse above `room`."""
    spec, story = scene.spec, scene.story
    events = [beat.intent for beat in spec.beats] or list(filter(None, [spec.summary]))
    due = [event for _, event in scene.owed]
    due += [f"{story.clues[clue].seen} {story.clues[clue].meaning}" for clue in spec.pays]
    owed = [line for line in dict.fromkeys(due) if line not in " ".join(events)]
    previous = scene.plan.scenes[scene.number - 2] if scene.number > 1 else None
    following = scene.plan.scenes[scene.number] if scene.following else None
    spoken_of = mentioned(" ".join((*events, *owed)), story)
    opening = as_it_opens(story)
    parts: dict[str, Any] = {
        "story": story,
        "voice": story.voice,
        "premise": opening.premise,
        "notes": opening.notes,
        "rules": keeping_secrets(story.rules, scene),
        "samples": list(story.voice.samples),
        "spec": spec,
        "number": scene.number,
        "last": scene.last,
        "words": words,
        "cast": [character for character in story.cast if character.name in spec.cast],
        "mentioned": [c for c in story.cast if c.name in spoken_of and c.name not in spec.cast],
        "facts": recall.relevant_facts(scene),
        "knowledge": recall.viewpoint_knowledge(scene),
        "previous": previous,
        "tail": recall.tail(scene.previous) if scene.previous else "",
        "carried": [story.short_name(n) for n in spec.cast if previous and n in previous.cast],
        "viewpoint": story.short_name(spec.viewpoint),
        "present": [story.short_name(name) for name in spec.cast],
        "following": keeping_secrets(_opening(following), scene) if following else [],
        "avoid": list(avoid),
        "summary": "" if spec.summary in " ".join((*events, *owed)) else spec.summary,
        "clues": [story.clues[clue] for clue in spec.plants],
        "events": events,
        "obligations": owed,
        "prohibitions": keeping_secrets(
            [p for t in spec.transitions for p in t.prohibitions], scene
        ),
        "note": note,
    }
    ablated = {"facts": ("facts", "knowledge"), "tail": ("tail",), "avoid_list": ("avoid",)}
    parts |= {name: [] for mechanism in without for name in ablated.get(mechanism, ())}
    # What the beats already stage is not drafted a second time.
    steps = (*events, *(line for line in owed if not is_told(line, " ".join(events))))
    finale = "".join([*events, *(event for _, event in scene.owed)][-1:]) if scene.last else None

    def render() -> Brief:
        system, task = prompt("brief_system", **parts), prompt("brief_scene", **parts)
        return Brief(system, task, steps, words, spec.cast, finale=finale)

    brief = render()
    for name, keep in (("facts", 4), ("samples", 1), ("knowledge", 1), ("avoid", 0), ("facts", 0)):
        while brief.tokens > min(budget, room) and len(parts[name]) > keep:
            parts[name].pop()
            brief = render()
    for name in ("tail", "knowledge", "samples"):
        if brief.tokens > room:
            parts[name] = ""
            brief = render()
    if brief.tokens > room:
        raise InputError(
            f"scene {scene.number}: the brief needs {brief.tokens} tokens, and the model's context "
            f"leaves {max(0, room)} beside the scene itself. Raise `context` in settings.toml and "
            "on the server, or shorten the premise, the notes or the scene."
        )
    parts |= {"tail": "", "facts": [], "knowledge": [], "samples": []}
    bare = render()
    return evolve(brief, instructions=f"{bare.system}\n{bare.prompt}")


def is_told(event: str, prose: str) -> bool:
    """Whether prose seems to tell an event, going by the stems of its longer words. It is rough."""
    wanted = {word[:5].lower() for word in re.findall(r"(?<!\w)[^\W\dA-Z]\w{3,}", event)}
    return len(wanted & {word[:5] for word in words_in(prose)}) >= TOLD * len(wanted)


def _opening(spec: SceneSpec) -> list[str]:
    """How a scene was planned to begin. Its prose, and the facts in it, stay out of the brief."""
    return list(filter(None, [spec.beats[0].intent if spec.beats else spec.summary]))


def keeping_secrets(lines: Sequence[str], scene: Scene) -> list[str]:
    """Leave out whatever spells out a secret that is not yet due; the checks still hold to it."""
    plan = scene.plan
    names = {word for character in plan.story.cast for word in words_in(character.name)}
    secrets = [
        {word for word in words_in(thread.secret) if len(word) > 3} - names
        for thread in plan.story.threads
        if (plan.reveal_scene(thread) or len(plan.scenes) + 1) > scene.number
    ]
    return [
        line
        for line in lines
        if not any(s and len(s & set(words_in(line))) >= GIVES_AWAY * len(s) for s in secrets)
    ]
