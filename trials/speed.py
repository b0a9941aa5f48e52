"""Time `check` against proselint, whole process: `python -m trials.speed NOVEL.txt`.

Needs `pip install proselint`, and a machine that is doing nothing else.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

BIN = Path(sys.executable).parent


def measured(command: list[str | Path], runs: int) -> tuple[float, float]:
    """The median seconds, and the most megabytes."""
    seconds, megabytes = [], []
    for _ in range(runs):
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1):
            raise SystemExit(f"{command} failed")
        seconds.append(time.perf_counter() - began)
        megabytes.append(usage.ru_maxrss / 1024)
    return median(seconds), max(megabytes)


def main(novel: Path) -> None:
    # In turn, so that both meet the same noise.
    pairs = [
        [measured([BIN / tool, "check", novel], 1)[0] for tool in ("redthread", "proselint")]
        for _ in range(5)
    ]
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(f"check {ours:.2f} s; proselint {theirs:.2f} s")
    words = len(novel.read_text("utf-8").split())
    # Other novels make up the length, as far as they go; after that, the text repeats.
    shelf = "\n\n".join(path.read_text("utf-8") for path in sorted(novel.parent.glob("*.txt")))
    repeated = shelf * (1 + 10 * words // len(shelf.split()))
    with TemporaryDirectory() as folder:
        long = Path(folder) / "long.txt"
        long.write_text(repeated[: 10 * words * len(shelf) // len(shelf.split())], "utf-8")
        seconds, megabytes = measured([BIN / "redthread", "check", long], 1)
    print(f"ten times the words: {seconds:.1f} s ({seconds / ours:.1f} times), {megabytes:.0f} MB")
    print(f"--help {measured([BIN / 'redthread', '--help'], 5)[0]:.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
