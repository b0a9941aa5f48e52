"""Small edits to a plan's transitions."""

from collections.abc import Callable, Sequence

from attrs import evolve

from redthread_core import Plan, Thread, Transition


def with_transitions(plan: Plan, change: Callable[[int, Transition], Transition | None]) -> Plan:
    """The plan with `change` applied to every transition, given its scene's number."""
    scenes = (
        evolve(spec, transitions=tuple(filter(None, (change(n, t) for t in spec.transitions))))
        for n, spec in enumerate(plan.scenes, 1)
    )
    return Plan(plan.story, tuple(scenes))


def appearances(plan: Plan, thread: Thread) -> list[int]:
    scenes = enumerate(plan.scenes, 1)
    return [n for n, spec in scenes if any(t.thread == thread.id for t in spec.transitions)]


def with_turns(plan: Plan, thread: Thread, turns: Sequence[tuple[int, str]]) -> Plan:
    """The plan with a thread turning in exactly these scenes, and its preconditions to match."""
    targets = dict(turns)

    def change(number: int, transition: Transition) -> Transition:
        if transition.thread != thread.id:
            return transition
        requires = dict(transition.requires)
        if thread.id in requires:
            reached = [state for at, state in sorted(turns) if at < number]
            requires[thread.id] = reached[-1] if reached else thread.states[0]
        return evolve(transition, to=targets.get(number, ""), requires=requires)

    return with_transitions(plan, change)
