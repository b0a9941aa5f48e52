"""Time `check` against proselint, whole process: `python -m trials.speed NOVEL.txt`.

Needs `pip install proselint`, and a machine that is doing nothing else.
"""

from __future__ import annotations

import compileall
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil

BIN = Path(sys.executable).parent
ROUNDS = 7
Command = Sequence[str | Path]


class Took(NamedTuple):
    seconds: float
    #: On all cores together.
    processor: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.processor:.2f} s of processor)"


def timed(command: Command) -> Took:
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{command} failed")
    return Took(time.perf_counter() - began, usage.ru_utime + usage.ru_stime)


def in_turn(*commands: Command, rounds: int = ROUNDS) -> list[Took]:
    """The median of each. They take turns, so that all meet the same noise."""
    runs = zip(*([timed(command) for command in commands] for _ in range(rounds)), strict=True)
    return [Took(*map(median, zip(*each, strict=True))) for each in runs]


def megabytes(command: Command) -> float:
    """The most that it and its children hold at once, with shared pages counted once."""
    process, most = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = (process, *process.children())
            most = max(most, sum(one.memory_full_info().pss for one in family))
        time.sleep(0.01)
    return most / 2**20


def ten_times(novel: Path) -> str:
    """Other novels make up the length, as far as they go; after that, the text repeats."""
    words = len(novel.read_text("utf-8").split())
    shelf = "\n\n".join(path.read_text("utf-8") for path in sorted(novel.parent.glob("*.txt")))
    repeated = shelf * (1 + 10 * words // len(shelf.split()))
    return repeated[: 10 * words * len(shelf) // len(shelf.split())]


def main(novel: Path) -> None:
    # pip compiled proselint as it installed it, but leaves an editable install as source.
    for package in Path(__file__).parents[1].glob("redthread*"):
        compileall.compile_dir(package, quiet=1)
    check: Command = (BIN / "redthread", "check", novel)
    ours, theirs = in_turn(check, (BIN / "proselint", "check", novel))
    print(f"check {ours}; proselint {theirs}: {ours.seconds / theirs.seconds:.2f} of its time")
    with TemporaryDirectory() as folder:
        (long := Path(folder) / "long.txt").write_text(ten_times(novel), "utf-8")
        longer = (*check[:-1], long)
        (took,), once, tenfold = in_turn(longer, rounds=3), megabytes(check), megabytes(longer)
    print(f"ten times the words: {took}, {took.seconds / ours.seconds:.1f} times")
    print(f"memory: {once:.0f} MB, and {tenfold:.0f} MB, {tenfold / once:.1f} times")
    print(f"--help {in_turn((BIN / 'redthread', '--help'))[0].seconds:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
