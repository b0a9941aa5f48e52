"""How often `measures --against` finds a difference: python -m trials.simulation"""

from __future__ import annotations

import random
from collections.abc import Callable

from redthread.studies.noise import compare
from redthread.studies.panel import panel

#: Noise of several shapes, each with a standard deviation of about 1.
NOISES: dict[str, Callable[[random.Random], float]] = {
    "normal": lambda dice: dice.gauss(0, 1),
    "skewed": lambda dice: dice.expovariate(1),
    "whole numbers": lambda dice: round(dice.gauss(0, 1)),
}


def share_called_different(noise: str, effect: float, runs: int, studies: int = 2000) -> float:
    """With no effect, any measure of the panel counts; with one, only the measure that has it."""
    dice, measures, called = random.Random(1), len(panel()), 0

    def verdict() -> str:
        one, other = ([NOISES[noise](dice) + shift for _ in range(runs)] for shift in (effect, 0))
        return compare(one, other, (True, True), measures).verdict

    for _ in range(studies):
        verdicts = {verdict() for _ in range(1 if effect else measures)}
        called += "higher" in verdicts or (not effect and "lower" in verdicts)
    return called / studies


def main() -> None:
    print("noise, runs a group: share called different at effects of 0, 2, 4 and 6 deviations")
    for noise in NOISES:
        for runs in (4, 8):
            shares = (share_called_different(noise, effect, runs) for effect in (0, 2, 4, 6))
            print(f"{noise}, {runs}:", *(f"{share:.1%}" for share in shares))


if __name__ == "__main__":
    main()
