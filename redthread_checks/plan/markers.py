"""Two marks of a human plot: a subplot with a life of its own, and a middle that moves."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_checks.plan.schedule import overruled
from redthread_core import Finding, Kind, Plan, Scope, Severity, Skip, check

#: A shorter work has no room for either marker.
FEWEST_SCENES = 6

NO_SUBPLOT = Kind(
    "no_subplot",
    Severity.MINOR,
    Scope.PLAN,
    what="The plan has no subplot in any scene.",
    why="Machine fiction runs on one track far more often than human fiction does.",
    false_alarm="A novella with a single line of action.",
)
DECORATIVE_SUBPLOTS = Kind(
    "decorative_subplots",
    Severity.MAJOR,
    Scope.PLAN,
    what="No subplot has a scene without the main thread.",
    why="A subplot that never leaves the main plot's side is only decoration.",
    false_alarm="A tight thriller in which everything bears on one problem.",
)
STATE_REPEAT = Kind(
    "state_repeat",
    Severity.MAJOR,
    Scope.PLAN,
    what="A thread re-enters a state, or goes back to an earlier one.",
    why="The story would tread water. A setback is a new state, not an old one.",
    false_alarm="A relapse; give it a state of its own.",
)
MIDPOINT_STALL = Kind(
    "midpoint_stall",
    Severity.MAJOR,
    Scope.PLAN,
    what="Half the threads or more gain no ground in the middle third.",
    why="This is the sagging middle, visible before a word is written.",
    false_alarm="A deliberate interlude.",
)


def _require_room(plan: Plan) -> None:
    if len(plan.scenes) < FEWEST_SCENES:
        raise Skip(f"needs {FEWEST_SCENES} scenes; the plan has {len(plan.scenes)}")


@check(
    NO_SUBPLOT,
    DECORATIVE_SUBPLOTS,
    cases=lexicon.cases("plan.subplot_marker"),
    confirms_scheduler=True,
)
def subplot_marker(plan: Plan) -> Iterator[Finding]:
    _require_room(plan)
    main = {thread.id for thread in plan.story.threads if thread.main}
    threads_by_scene = [{t.thread for t in spec.transitions} for spec in plan.scenes]
    with_subplot = [threads for threads in threads_by_scene if threads - main]
    if not with_subplot:
        yield Finding("no_subplot", None, "No scene carries a subplot.")
    elif all(threads & main for threads in with_subplot):
        message = "Every subplot scene has the main thread too."
        yield Finding("decorative_subplots", None, message, certain=not overruled(plan))


@check(STATE_REPEAT, cases=lexicon.cases("plan.forward_motion"), confirms_scheduler=True)
def forward_motion(plan: Plan) -> Iterator[Finding]:
    for thread in plan.story.threads:
        reached = thread.states[0]
        for number, state in plan.turns(thread):
            if thread.rank(state) <= thread.rank(reached):
                message = f"Thread {thread.id} turns to {state!r} when already at {reached!r}."
                yield Finding("state_repeat", None, message, about=thread.id, scene=number)
            else:
                reached = state


@check(MIDPOINT_STALL, cases=lexicon.cases("plan.midpoint_marker"), confirms_scheduler=True)
def midpoint_marker(plan: Plan) -> Iterator[Finding]:
    _require_room(plan)
    count, threads = len(plan.scenes), plan.story.threads
    if not any(map(plan.turns, threads)):
        raise Skip("no scene turns a thread")
    middle = range(count // 3 + 1, count - count // 3 + 1)
    still = [t.id for t in threads if not any(number in middle for number, _ in plan.turns(t))]
    if 2 * len(still) >= len(threads):
        message = f"Scenes {middle[0]} to {middle[-1]} do not turn {', '.join(still)}."
        yield Finding(
            "midpoint_stall",
            None,
            message,
            about=" ".join(still),
            scene=middle[0],
            certain=not overruled(plan),
        )
