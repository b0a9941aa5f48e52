"""Whether the plan's threads and dependencies can be honoured in the order given."""

from collections.abc import Iterator

from redthread_checks import lexicon
from redthread_core import Finding, Kind, Plan, Scope, Severity, Skip, check

#: The finale should build, directly or not, on this share of a book of this many scenes.
ENDING_REACH, LONG_ENOUGH = 0.25, 9

NO_THREADS = Kind(
    "no_threads",
    Severity.MINOR,
    Scope.PLAN,
    what="No scene turns any thread.",
    why="Nothing holds the scenes to a plot.",
    false_alarm="An imported manuscript, or an outline that carries the plot by itself.",
)
UNPAID_THREAD = Kind(
    "unpaid_thread",
    Severity.MAJOR,
    Scope.PLAN,
    what="A thread never reaches its last state.",
    why="The book would make a promise and drop it.",
    false_alarm="A thread left open for a sequel; end its states where this book ends.",
)
MISSED_DEADLINE = Kind(
    "missed_deadline",
    Severity.MAJOR,
    Scope.PLAN,
    what="A thread reaches its last state after its deadline.",
    why="Payoffs that all wait for the finale crowd it.",
    false_alarm="The deadline was not moved when scenes were inserted.",
)
UNMET_PRECONDITION = Kind(
    "unmet_precondition",
    Severity.MAJOR,
    Scope.PLAN,
    what="A scene requires a state that no earlier scene reaches.",
    why="The gate would refuse that scene, perhaps hours into a run.",
    false_alarm="None: either the order or the requirement is wrong.",
)
BAD_DEPENDENCY = Kind(
    "bad_dependency",
    Severity.MAJOR,
    Scope.PLAN,
    what="A scene depends on itself, on a later scene or on one that does not exist.",
    why="A scene can build only on what the reader has read.",
    false_alarm="A story told out of order; `depends` follows the order of telling.",
)
SHALLOW_ENDING = Kind(
    "shallow_ending",
    Severity.MINOR,
    Scope.PLAN,
    what="The last scene builds on under a quarter of the book.",
    why="Most of the book could be cut without touching its ending.",
    false_alarm="An epilogue, or an episodic book.",
)


def overruled(plan: Plan) -> bool:
    """Whether the author has fixed scenes by hand. The audit then warns, and does not block."""
    return plan.story.own_schedule or any(spec.locked for spec in plan.scenes)


@check(
    NO_THREADS,
    UNPAID_THREAD,
    MISSED_DEADLINE,
    cases=lexicon.cases("plan.payoffs"),
    confirms_scheduler=True,
)
def payoffs(plan: Plan) -> Iterator[Finding]:
    if not any(map(plan.turns, plan.story.threads)):
        yield Finding("no_threads", None, "No scene turns a thread.")
        return
    firm = not overruled(plan)
    for thread in plan.story.threads:
        paid = next((n for n, state in plan.turns(thread) if state == thread.states[-1]), None)
        if paid is None:
            message = f"Thread {thread.id} never reaches {thread.states[-1]!r}."
            yield Finding("unpaid_thread", None, message, about=thread.id, certain=firm)
        elif 0 < thread.deadline < paid:
            message = f"Thread {thread.id} was due by scene {thread.deadline}."
            yield Finding(
                "missed_deadline", None, message, about=thread.id, scene=paid, certain=firm
            )


@check(UNMET_PRECONDITION, cases=lexicon.cases("plan.preconditions"), confirms_scheduler=True)
def preconditions(plan: Plan) -> Iterator[Finding]:
    states = {thread.id: thread.states[0] for thread in plan.story.threads}
    for number, spec in enumerate(plan.scenes, 1):
        for thread_id, needed in (pair for t in spec.transitions for pair in t.requires.items()):
            thread = plan.story.thread(thread_id)
            if thread.rank(states[thread_id]) < thread.rank(needed):
                message = (
                    f"It requires {thread_id} at {needed!r}, which is at {states[thread_id]!r}."
                )
                yield Finding("unmet_precondition", None, message, about=thread_id, scene=number)
        states |= {
            transition.thread: transition.to for transition in spec.transitions if transition.to
        }


@check(
    BAD_DEPENDENCY,
    SHALLOW_ENDING,
    cases=lexicon.cases("plan.dependencies"),
    confirms_scheduler=True,
)
def dependencies(plan: Plan) -> Iterator[Finding]:
    if not any(spec.depends for spec in plan.scenes):
        raise Skip("no scene declares what it depends on")
    needed = {plan.scenes[-1].id}
    for number, spec in reversed(list(enumerate(plan.scenes, 1))):
        for earlier in spec.depends:
            if plan.numbers.get(earlier, number) >= number:
                message = f"It depends on {earlier!r}, which is not an earlier scene."
                yield Finding("bad_dependency", None, message, about=earlier, scene=number)
            elif spec.id in needed:
                needed.add(earlier)
    count = len(plan.scenes)
    if count >= LONG_ENOUGH and len(needed) - 1 < ENDING_REACH * (count - 1):
        message = f"The ending builds on {len(needed) - 1} of {count - 1} scenes."
        yield Finding("shallow_ending", None, message, scene=count)
