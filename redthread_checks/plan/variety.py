"""Signs of a plan that will make a monotonous book."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from redthread_checks import lexicon
from redthread_checks.plan.advice import advice
from redthread_checks.tells.diction import all_stock_names
from redthread_core import Finding, Plan, check, words_in

ONE_VIEWPOINT_SCENES = 13
ONE_LENGTH_SCENES = 7
CUTS_IN_A_ROW = 4
SHARED_WITH_MAIN = 0.8


THIN_THREAD = advice(
    "thin_thread",
    "A thread has no payoff, the main thread has no secret, or a subplot shares over 80% of its "
    "scenes with the main thread.",
    "The writer is given nothing to withhold, or nothing to arrive at.",
    "A plot that runs on suspense and not on mystery.",
)
STOCK_CAST = advice(
    "stock_cast",
    "A character has a name that models give to everyone.",
    "It marks the book as generated.",
    "The author simply likes the name.",
)
SAMENESS = advice(
    "sameness",
    "Thirteen or more third-person scenes have one viewpoint, or seven or more have one length.",
    "Human books vary both.",
    "A close third person that never leaves its heroine.",
)
COHESION_CUT = advice(
    "cohesion_cut",
    "Four scenes in a row each share no character with the one before.",
    "The reader has nobody to follow.",
    "Braided narratives.",
)


@check(THIN_THREAD, cases=lexicon.cases("plan.thread_substance"))
def thread_substance(plan: Plan) -> Iterator[Finding]:
    main = {thread.id for thread in plan.story.threads if thread.main}
    by_scene = [{transition.thread for transition in spec.transitions} for spec in plan.scenes]
    for thread in plan.story.threads:
        beside_main = [bool(main & threads) for threads in by_scene if thread.id in threads]
        if not thread.payoff or (thread.main and not thread.secret and not plan.story.own_schedule):
            lacks = "secret" if thread.payoff else "payoff"
            yield Finding(
                "thin_thread", None, f"Thread {thread.id} has no {lacks}.", about=thread.id
            )
        elif not thread.main and sum(beside_main) > SHARED_WITH_MAIN * len(beside_main):
            message = f"Subplot {thread.id} hardly leaves the main thread's side."
            yield Finding("thin_thread", None, message, about=thread.id)


@check(STOCK_CAST, languages=lexicon.ENGLISH, cases=lexicon.cases("plan.cast_names"))
def cast_names(plan: Plan) -> Iterator[Finding]:
    for character in plan.story.cast:
        if not all_stock_names().isdisjoint(words_in(character.name)):
            yield Finding(
                "stock_cast", None, f"{character.name} is a stock name.", about=character.name
            )


@check(SAMENESS, COHESION_CUT, cases=lexicon.cases("plan.variety"), confirms_scheduler=True)
def variety(plan: Plan) -> Iterator[Finding]:
    scenes = plan.scenes
    one_viewpoint = len({spec.viewpoint for spec in scenes}) == 1 and scenes[0].viewpoint
    if len(scenes) >= ONE_VIEWPOINT_SCENES and one_viewpoint and plan.story.voice.person == "third":
        yield Finding("sameness", None, f"Every scene is seen by {scenes[0].viewpoint}.")
    if len(scenes) >= ONE_LENGTH_SCENES and len({spec.words for spec in scenes}) == 1:
        yield Finding("sameness", None, f"Every scene is planned at {scenes[0].words} words.")
    cuts = [bool(a.cast and b.cast) and set(a.cast).isdisjoint(b.cast) for a, b in pairwise(scenes)]
    for is_cut, group in groupby(enumerate(cuts, 2), key=lambda pair: pair[1]):
        if is_cut and len(run := list(group)) >= CUTS_IN_A_ROW:
            message = f"Nobody carries over for {len(run)} scenes."
            yield Finding("cohesion_cut", None, message, scene=run[0][0])
