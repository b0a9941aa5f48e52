"""Who is on stage in a scene, and who acts in each beat."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from attrs import evolve

from redthread.memory.people import mentioned
from redthread.memory.wording import says
from redthread_core import Beat, Plan, SceneSpec, Story


def with_people(spec: SceneSpec, story: Story, dead: Collection[str] = ()) -> SceneSpec:
    """Put the people of its threads in a scene that has no cast yet."""
    living = [c.name for c in story.cast if c.status != "dead" and c.name not in dead]
    of_threads = [n for t in spec.transitions for n in story.thread(t.thread).cast if n in living]
    cast = list(spec.cast or of_threads or living[:2])
    narrator = story.cast[0].name if story.voice.person == "first" and story.cast else ""
    viewpoint = spec.viewpoint or narrator or next(iter(cast), "")
    everyone = dict.fromkeys(filter(None, (viewpoint, *cast)))
    return evolve(spec, viewpoint=viewpoint, cast=tuple(everyone))


def acting_in(intents: Sequence[str], story: Story) -> list[str]:
    """Those who begin one of these beats, or are addressed in one. A model may leave them out."""
    return [
        person.name
        for person in story.cast
        if not person.status
        and any(says("on_stage", intent, (person.name, *person.aliases)) for intent in intents)
    ]


def beat_from(intent: str, cast: Sequence[str], story: Story) -> Beat:
    """Read who acts, and who is spoken to, off the sentence."""
    named = [name for name in mentioned(intent, story) if name in cast]
    speaks = named[1:] and says("speaking", intent)
    return Beat(intent, named[0] if named else "", named[1] if speaks else "")


def viewpoints_in(plan: Plan) -> tuple[str, ...]:
    """Those through whom the plan's scenes are seen, the most frequent first."""
    seen = Counter(spec.viewpoint for spec in plan.scenes if spec.viewpoint)
    return tuple(name for name, _ in seen.most_common())


def with_everyone_promised(plan: Plan) -> Plan:
    """Bring each living person whom the author named, and no scene has, into a scene."""
    story = plan.story
    promised = {promise.text for promise in story.promises if promise.kind == "person"}
    promised -= {name for spec in plan.scenes for name in spec.cast}
    for name in (c.name for c in story.cast if c.name in promised and not c.status):
        for number, spec in enumerate(plan.scenes, 1):
            owed = (event for turn in spec.transitions for event in turn.obligations)
            said = " ".join((*owed, *(beat.intent for beat in spec.beats)))
            here = name in mentioned(said, story) and name not in plan.dead_before(number)
            if here and not spec.locked:
                plan = plan.replacing(number, evolve(spec, cast=(*spec.cast, name)))
                break
    return plan
