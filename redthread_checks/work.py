"""What a scene's plan gives it to do, and to keep to."""

from redthread_checks import lexicon
from redthread_core import Plan, Scene, Text, Thread


def owed(scene: Scene) -> list[str]:
    return list(dict.fromkeys(event for _, event in scene.owed))


def planted(scene: Scene) -> list[str]:
    return [scene.story.clues[clue].seen for clue in scene.spec.plants]


def work(scene: Scene) -> list[str]:
    """Its beats, its obligations and its clues, each once."""
    clues = scene.story.clues
    paid = [clues[clue].meaning for clue in scene.spec.pays]
    beats = [beat.intent for beat in scene.spec.beats]
    return list(filter(None, dict.fromkeys((*beats, *owed(scene), *planted(scene), *paid))))


def forbidden(scene: Scene) -> list[str]:
    return [rule for transition in scene.spec.transitions for rule in transition.prohibitions]


def kept_secret(plan: Plan, number: int) -> list[Thread]:
    """The threads whose secrets come out after scene `number`."""
    return [t for t in plan.story.threads if t.secret and (plan.reveal_scene(t) or 0) > number]


def given(scene: Scene) -> list[str]:
    """The author's sentences that hold by this scene."""
    story, plan = scene.story, scene.plan
    premise = [
        promise.text
        for promise in story.promises
        if promise.kind == "fact"
        or (promise.kind in ("event", "secret") and (plan.keeping(promise) or 0) <= scene.number)
    ]
    if not story.promises:
        premise = [sentence.text for sentence in Text(story.premise).sentences]
    hidden = " ".join(thread.secret for thread in kept_secret(plan, scene.number))
    return [line for line in (*premise, *story.rules, *story.notes) if line not in hidden]


def the_dead(scene: Scene) -> list[str]:
    names = sorted(() if scene.spec.flashback else scene.plan.dead_before(scene.number))
    return [lexicon.table("probes")["dead"].format(name=name) for name in names]
