"""The embedded engine's speed, alone and beside one busy process: `python -m trials.engine MODEL`.

It sets the engine as shipped beside one whose threads spin, as OpenMP's do unless told otherwise.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from statistics import median
from unittest.mock import patch

from redthread_core import Connection, Model, Request
from redthread_providers import embedded

ROUNDS, SECONDS = 3, 7
#: libgomp spins this often by default. A count that is set overrides the wait policy.
SPINNING = {"GOMP_SPINCOUNT": "300000"}


def tokens_a_second(model: Model) -> float:
    arrivals: list[float] = []

    def watch(so_far: str) -> bool:
        arrivals.append(time.perf_counter())
        return len(arrivals) < 3 or arrivals[-1] - arrivals[0] < SECONDS

    model.complete(Request("trial", "Write a long story about a ferryman.", 2000, seed=1), watch)
    return (len(arrivals) - 1) / (arrivals[-1] - arrivals[0])


@contextmanager
def busy_process() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def main(name: str) -> None:
    speeds: dict[str, list[tuple[float, float]]] = {"as shipped": [], "spinning": []}
    for _ in range(ROUNDS):  # in turn, so that both meet the same noise
        for label, variables in (("as shipped", {}), ("spinning", SPINNING)):
            with (
                patch.dict(os.environ, variables),
                closing(embedded.connect(Connection(name))) as model,
            ):
                alone = tokens_a_second(model)
                with busy_process():
                    speeds[label].append((alone, tokens_a_second(model)))
    for label, pairs in speeds.items():
        alone, beside = map(median, zip(*pairs, strict=True))
        rounds = ", ".join(f"{a:.1f}/{b:.1f}" for a, b in pairs)
        print(f"{label}: {alone:.1f} tokens a second alone, {beside:.1f} beside it ({rounds})")


if __name__ == "__main__":
    main(sys.argv[1].removeprefix("embedded:"))
