"""What it takes to pass an exam, and sitting one no further than is needed to know."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest
from math import ceil

from attrs import evolve, frozen

from redthread_core import Case, Check, Reader

#: Raise it with any change to the rules, so that models sit again.
VERSION = 1
#: A false claim harms a book, so only one is allowed for each this many chances to make one.
CHANCES_FOR_EACH_FALSE_CLAIM = 15
#: A miss harms nothing, but a model that finds less than this share is not worth its calls.
LEAST_COVERAGE = 0.5
#: Fewer controls cannot tell skill from luck, unless a judge misses nothing and a reader one fact.
FULL_EXAM = 20
#: A reader that has found no more than this share, of at least so many things, will not find
#: half, and each try is slow.
HOPELESS_SHARE, HOPELESS_FROM = 0.25, 8


@frozen
class Mark:
    """What a model made of one control."""

    #: How many of the things that were there to find it found.
    found: int = 0
    claimed_falsely: bool = False
    #: What it got wrong, if anything.
    mistake: str = ""


@frozen
class Score:
    """The counts cover only the controls that were sat."""

    passed: bool = False
    sat: int = 0
    controls: int = 0
    false_claims: int = 0
    chances: int = 0
    found: int = 0
    findable: int = 0
    first_mistake: str = ""

    def __str__(self) -> str:
        return (
            f"false claims {self.false_claims} of {self.chances}; found {self.found} of "
            f"{self.findable}; settled after {self.sat} of {self.controls} controls"
        )


def findable(case: Case) -> int:
    return len(case.expect) or bool(case.kind)


def tempts(probe: Check | Reader, case: Case) -> bool:
    """Whether a control gives the chance of a false claim."""
    return bool(case.reject) if isinstance(probe, Reader) else not case.kind


def can_be_set(probe: Check | Reader) -> bool:
    return any(map(findable, probe.cases)) and any(tempts(probe, case) for case in probe.cases)


def sit(probe: Check | Reader, mark: Callable[[Case], Mark]) -> Score:
    cases = _alternating(probe.cases)
    chances, to_find = sum(tempts(probe, case) for case in cases), sum(map(findable, cases))
    allowed = chances // CHANCES_FOR_EACH_FALSE_CLAIM
    needed = ceil(LEAST_COVERAGE * to_find)
    if len(cases) < FULL_EXAM:
        needed = max(needed, to_find - isinstance(probe, Reader))
    score = Score(controls=len(cases))
    for case in cases:
        could_claim_too_much = score.false_claims + chances - score.chances > allowed
        if not (findable(case) and score.found < needed) and not (
            tempts(probe, case) and could_claim_too_much
        ):
            continue  # no answer to it could change the result
        score = _with(score, mark(case), tempts(probe, case), findable(case))
        if score.false_claims > allowed or score.found + to_find - score.findable < needed:
            return score
        hopeless = (
            score.findable >= HOPELESS_FROM and score.found <= HOPELESS_SHARE * score.findable
        )
        if hopeless and isinstance(probe, Reader):
            return score
    return evolve(score, passed=True)


def _with(score: Score, mark: Mark, tempted: bool, to_find: int) -> Score:
    return evolve(
        score,
        sat=score.sat + 1,
        false_claims=score.false_claims + mark.claimed_falsely,
        chances=score.chances + tempted,
        found=score.found + mark.found,
        findable=score.findable + to_find,
        first_mistake=score.first_mistake or mark.mistake,
    )


def _alternating(cases: Sequence[Case]) -> list[Case]:
    """So that a model which always says yes, and one which always says no, both fail early."""
    clean, planted = ([c for c in cases if bool(findable(c)) == sort] for sort in (False, True))
    return [case for pair in zip_longest(clean, planted) for case in pair if case is not None]
