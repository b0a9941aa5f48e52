"""How the time and memory of `check` and `import` grow with the words.

    python -m trials.growth NOVEL.txt [SHAPE...]

The novel's words are laid out in each shape, at two sizes. Each figure is of a whole process.
"""

from __future__ import annotations

import re
import sys
import tempfile
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from trials.speed import BIN, megabytes, timed

SIZES = (40_000, 160_000)


def _joined(words: list[str], every: int, between: str) -> str:
    return between.join(" ".join(words[n : n + every]) for n in range(0, len(words), every))


SHAPES: dict[str, Callable[[list[str]], str]] = {
    "novel": lambda words: "".join(
        f"# Chapter {n // 2000 + 1}\n\n" + _joined(words[n : n + 2000], 50, "\n\n") + "\n\n"
        for n in range(0, len(words), 2000)
    ),
    "tiny-scenes": lambda words: _joined(words, 10, "\n\n* * *\n\n"),
    "one-paragraph": " ".join,
}


def main(novel: Path, shapes: list[str]) -> None:
    shelf = (novel, *(path for path in sorted(novel.parent.glob("*.txt")) if path != novel))
    text = re.sub(r"(?m)^(?:#.*|[* ]+)$", "", "\n".join(p.read_text("utf-8") for p in shelf))
    print("| Shape | Words | `check` | `import` |\n|---|---|---|---|")
    for shape in shapes or SHAPES:
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                book = Path(folder, "book.md")
                book.write_text(SHAPES[shape](list(islice(cycle(text.split()), size))), "utf-8")
                check, import_ = ((BIN / "redthread", name, book) for name in ("check", "import"))
                runs = [
                    (timed(check).seconds, megabytes(check)),
                    (
                        timed((*import_, "--out", Path(folder, "timed"))).seconds,
                        megabytes((*import_, "--out", Path(folder, "weighed"))),
                    ),
                ]
            cells = " | ".join(f"{seconds:.1f} s, {held:.0f} MB" for seconds, held in runs)
            print(f"| {shape} | {size:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
