"""Have the books of `trials.benchmark` read, unlabelled and in both orders.

python -m trials.blind deal FOLDER PACKETS PREMISE...
python -m trials.blind score FOLDER PACKETS PREMISE...

Give each packet to a reader who sees nothing else, and save the answer beside it as `.json`.
A premise's promises are the lines of the `.promises.txt` beside it.
"""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import mean
from typing import Any

import click

from redthread.cli.output import say_table
from redthread_core import Text
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

PROMPTS = tomllib.loads(Path(__file__).with_name("blind.toml").read_text("utf-8"))
SYSTEMS = ("redthread", "chat")
#: The two systems set out their headings and breaks differently, which would tell them apart.
_MARK = re.compile(r"^(?:#.*|[*_]*(?:Chapter|Title)\b.{0,80}|[-*_ ]{3,})$", re.MULTILINE)


def unlabelled(folder: Path, premise: Path, system: str) -> str:
    book = (folder / f"{premise.stem}-{system}" / "manuscript.md").read_text("utf-8")
    return "\n\n* * *\n\n".join(filter(None, map(str.strip, _MARK.split(book))))


def orders(packets: Path, premise: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    """Each packet's path, whose name tells nothing, and the system behind each letter."""
    for order in (SYSTEMS, SYSTEMS[::-1]):
        name = f"{premise.stem}-{content_hash(premise.stem + order[0])[:4]}.txt"
        yield packets / name, dict(zip("AB", order, strict=True))


def promises_of(premise: Path) -> list[str]:
    return premise.with_suffix(".promises.txt").read_text("utf-8").strip().splitlines()


def marks(answer: Mapping[str, Any], book: Text) -> tuple[int, int]:
    """Promises kept, and contradictions. Each counts only with quotes that are in the book."""
    kept = {p["number"] for p in answer["promises"] if p["kept"] and book.locate(p["quote"])}
    quoted = [c for c in answer["contradictions"] if c["quotes"]]
    return len(kept), sum(all(map(book.locate, c["quotes"])) for c in quoted)


def result(folder: Path, packets: Path, premise: Path) -> dict[str, Any]:
    """The marks are the two readers' mean. A book wins only if both prefer it."""
    marked: dict[str, list[tuple[int, int]]] = {system: [] for system in SYSTEMS}
    preferred = set()
    for packet, systems in orders(packets, premise):
        answer = json.loads(packet.with_suffix(".json").read_bytes())
        preferred.add(systems.get(answer["rather"], "neither"))
        for letter, system in systems.items():
            marked[system].append(marks(answer[letter], Text(unlabelled(folder, premise, system))))
    return {
        "premise": premise.stem,
        "winner": preferred.pop() if len(preferred) == 1 else "neither",
        "promises": len(promises_of(premise)),
        **{f"{s} kept": mean(kept for kept, _ in marked[s]) for s in SYSTEMS},
        **{f"{s} contradictions": mean(found for _, found in marked[s]) for s in SYSTEMS},
    }


@click.command()
@click.argument("step", type=click.Choice(["deal", "score"]))
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.argument("packets", type=click.Path(path_type=Path))
@click.argument("premises", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def main(step: str, folder: Path, packets: Path, premises: tuple[Path, ...]) -> None:
    if step == "score":
        results = [result(folder, packets, premise) for premise in premises]
        say_table([(*results[0],), *((*row.values(),) for row in results)])
        return
    for premise in premises:
        promises = "\n".join(f"{n}. {line}" for n, line in enumerate(promises_of(premise), 1))
        about = {"premise": premise.read_text("utf-8").strip(), "promises": promises}
        for packet, systems in orders(packets, premise):
            books = {letter: unlabelled(folder, premise, s) for letter, s in systems.items()}
            write_atomically(packet, PROMPTS["packet"].format(**about, **books))
            print(packet)


if __name__ == "__main__":
    main()
