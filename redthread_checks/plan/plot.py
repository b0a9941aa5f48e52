"""Whether the scenes keep the author's promises, play fair with clues, and leave the dead be."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.plan.advice import advice
from redthread_checks.plan.schedule import overruled
from redthread_checks.plan.stems import stems
from redthread_core import Finding, Kind, Plan, Promise, Scope, Severity, Skip, check

#: Beats with less than this share of a promise's words do not tell it.
TOLD = 0.2

PROMISE_WITHOUT_SCENE = advice(
    "promise_without_scene",
    "No scene's beats tell an event, secret or ending that the author asked for, or no scene has "
    "a person whom the author named.",
    "The book would leave out part of its premise.",
    "The beats tell it in other words. Or it is past when the story opens; make its `kind` a fact.",
)
PAYOFF_BEFORE_CLUE = Kind(
    "payoff_before_clue",
    Severity.MAJOR,
    Scope.PLAN,
    what="A scene explains a clue that no scene has planted by then.",
    why="The reader is asked to remember what they were never shown.",
    false_alarm="The clue is in an earlier scene's prose. Add its id to that scene's `plants`.",
)
UNPAID_CLUE = advice(
    "unpaid_clue",
    "A clue is planted, and no scene explains it.",
    "The reader keeps it in mind for nothing.",
    "A red herring, or a matter left for a sequel.",
)
DEAD_ON_STAGE = Kind(
    "dead_on_stage",
    Severity.MAJOR,
    Scope.PLAN,
    what="A scene that is no flashback has someone in its cast who is dead by then.",
    why="The writer would bring them to life.",
    false_alarm="A ghost, or a death that was faked. Take out their `status`, or the `deaths`.",
)


def _is_untold(promise: Promise, plan: Plan) -> bool:
    """A premise in another language than its plan would share no words with it."""
    keeping = (spec for spec in plan.scenes if promise.id in spec.keeps)
    told = " ".join(beat.intent for spec in keeping for beat in spec.beats)
    called = (name for person in plan.story.cast for name in (person.name, *person.aliases))
    wanted = set(stems(promise.text)).difference(stems(" ".join(called)))
    english = plan.story.voice.language.startswith("en")
    return bool(english and told) and len(wanted.intersection(stems(told))) < TOLD * len(wanted)


@check(PROMISE_WITHOUT_SCENE, cases=lexicon.cases("plan.promises"))
def promises(plan: Plan) -> Iterator[Finding]:
    if not plan.story.promises:
        raise Skip("the story lists no promises")
    kept = {promise for spec in plan.scenes for promise in spec.keeps}
    unseen = {person.name for person in plan.story.cast if not person.status}
    unseen -= {name for spec in plan.scenes for name in spec.cast}
    for promise in plan.story.promises:
        if promise.kind == "person" and promise.text in unseen:
            message = f"{promise.text} is in no scene."
        elif promise.kind in ("event", "secret", "ending") and promise.id not in kept:
            message = f"No scene keeps {promise.id}: {promise.text}"
        elif promise.id in kept and _is_untold(promise, plan):
            number = plan.keeping(promise)
            message = (
                f"Scene {number} is to keep {promise.id}, and its beats lack it: {promise.text}"
            )
        else:
            continue
        yield Finding("promise_without_scene", None, message, about=promise.id)


@check(PAYOFF_BEFORE_CLUE, UNPAID_CLUE, cases=lexicon.cases("plan.clues"), confirms_scheduler=True)
def clues(plan: Plan) -> Iterator[Finding]:
    if not (known := plan.story.clues):
        raise Skip("the story has no clues")
    planted: dict[str, int] = {}
    for number, spec in enumerate(plan.scenes, 1):
        planted = dict.fromkeys(spec.plants, number) | planted
        for clue in (known[clue] for clue in spec.pays if clue not in planted):
            message = f"It explains {clue.id}, which the reader has not seen: {clue.seen}"
            certain = not overruled(plan)
            yield Finding(
                "payoff_before_clue", None, message, about=clue.id, scene=number, certain=certain
            )
    paid = {clue for spec in plan.scenes for clue in spec.pays}
    for clue in (clue for clue in known.values() if clue.id in planted.keys() - paid):
        message = f"No scene explains {clue.id}: {clue.seen}"
        yield Finding("unpaid_clue", None, message, about=clue.id, scene=planted[clue.id])


@check(DEAD_ON_STAGE, cases=lexicon.cases("plan.living_cast"))
def living_cast(plan: Plan) -> Iterator[Finding]:
    dead = plan.dead_before(1)
    for number, spec in enumerate(plan.scenes, 1):
        for name in dict.fromkeys((*spec.cast, spec.viewpoint)):
            if name in dead and not spec.flashback:
                message = f"{name} is dead by now. If this is the past, add `flashback = true`."
                certain = not (spec.locked or plan.story.own_schedule)
                yield Finding(
                    "dead_on_stage", None, message, about=name, scene=number, certain=certain
                )
        dead.update(spec.deaths)
