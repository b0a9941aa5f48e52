"""redthread against plain chat, on one model in one run. Both resume.

python -m trials.benchmark MODEL FOLDER PREMISE... [--words N] [--chats N]

`trials.blind` then has the books read.
"""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from redthread import Project, check
from redthread.checking.probes import probes, runner_with_critic
from redthread.cli.output import say_table
from redthread.cli.progress import logging_monitor
from redthread.models.call_log import CallLog
from redthread.models.choosing import connect
from redthread.models.metered import MeteredModel
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run
from redthread.studies.panel import Prose, panel
from redthread.studies.specimens import read_specimen
from redthread_core.storage import write_atomically
from trials.chat import chat

MEASURES = ("repeated_4grams", "repeated_8grams", "worst_refrain", "vocabulary")


def sit_exams(name: str, folder: Path) -> None:
    """They are sat once for each model, so no book is charged for them."""
    registry, monitor = load_registry(), logging_monitor()
    calls = CallLog(folder / "exams.jsonl")
    with closing(MeteredModel(connect(name, registry, monitor), calls, monitor)) as model:
        runner = runner_with_critic(registry, model, monitor, opinions=False)
        for probe in probes(registry):
            runner.barred(probe)


def redthread(name: str, premise: Path, folder: Path, words: int) -> None:
    options = ["--out", str(folder), "--words", str(words), "--seed", "1", "--model", name]
    subprocess.run(
        [sys.executable, "-P", "-m", "redthread", "book", str(premise), *options], stdout=sys.stderr
    )


def timed(
    system: Callable[[str, Path, Path, int], None],
    name: str,
    premise: Path,
    folder: Path,
    words: int,
) -> float:
    """Wall seconds, the model's loading included, over however many sittings it took."""
    clock = folder.with_suffix(".seconds")
    seconds, began = float(clock.read_text()) if clock.exists() else 0.0, time.monotonic()
    if not (folder / "manuscript.md").exists():
        try:
            system(name, premise, folder, words)
        finally:
            seconds += time.monotonic() - began
            write_atomically(clock, f"{seconds:.1f}")
    return seconds


def figures(folder: Path, words: int, seconds: float) -> dict[str, Any]:
    if not (book := folder / "manuscript.md").exists():
        return {"finished": False}
    specimen, calls = read_specimen(book), CallLog(folder / "calls.jsonl").calls
    kept, prose = specimen.words, Prose(specimen.scenes)
    findings = check(book).findings
    return {
        "finished": True,
        "words": kept,
        "length_error": round(kept / words - 1, 3),
        "output_a_word": round(sum(call.reply.output_tokens for call in calls) / kept, 2),
        "prompt_a_word": round(sum(call.reply.prompt_tokens for call in calls) / kept, 2),
        "uncached_a_word": round(
            sum(c.reply.prompt_tokens - c.reply.cached_tokens for c in calls) / kept, 2
        ),
        "seconds": round(seconds),
        "ms_a_word": round(1000 * seconds / kept, 1),
        **{name: round(panel()[name].value(prose) or 0, 4) for name in MEASURES},
        "contradictions": sum(finding.kind.startswith("continuity_") for finding in findings),
        "blocking": sum(finding.blocks for finding in findings),
    }


def unjudged(folder: Path) -> str:
    """A run that is cheap because its judge failed the exam must say so."""
    status = Project(folder).status()
    return f"obligations {json.dumps(status.obligations)}; skipped: {', '.join(status.skipped)}"


@click.command()
@click.argument("model")
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("premises", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--words", default=6000)
@click.option("--chats", default=99, help="Write only the first N premises in chat too.")
def main(model: str, folder: Path, premises: tuple[Path, ...], words: int, chats: int) -> None:
    sit_exams(model, folder)
    columns = {}
    for index, premise in enumerate(premises):
        for system in (redthread, chat)[: 2 if index < chats else 1]:
            target = folder / f"{premise.stem}-{system.__name__}"
            columns[target.name] = figures(
                target, words, timed(system, model, premise, target, words)
            )
            if system is redthread and Run(target).planned:
                print(f"{target.name}: {unjudged(target)}", flush=True)
    names = max(columns.values(), key=len)
    say_table(
        [
            ("", *names),
            *((book, *(found.get(name, "") for name in names)) for book, found in columns.items()),
        ]
    )


if __name__ == "__main__":
    main()
