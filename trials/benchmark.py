"""redthread against a plain baseline, on one model in one run.

python -m trials.benchmark MODEL FOLDER PREMISE... [--words N] [--baselines N]

Both resume. The baseline has the premise, a rolling summary and the last paragraph, one draft a
scene, the server's default sampler at redthread's temperature, and no checks.
"""

from __future__ import annotations

import json
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from redthread import Project, check
from redthread.cli.output import say_table
from redthread.cli.progress import logging_monitor
from redthread.models.call_log import CallLog
from redthread.models.choosing import connect
from redthread.models.metered import MeteredModel
from redthread.planning.scale import scene_count
from redthread.resources import data, gist
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run
from redthread.studies.panel import Prose, panel
from redthread.studies.specimens import read_specimen
from redthread.writing.tuning import TOKENS_PER_WORD
from redthread_core import Request, Text
from redthread_core.storage import write_atomically

PROMPTS = tomllib.loads(Path(__file__).with_name("baseline.toml").read_text("utf-8"))
MEASURES = ("repeated_4grams", "repeated_8grams", "worst_refrain", "vocabulary")


def baseline(name: str, premise: Path, folder: Path, words: int) -> None:
    count, scenes = scene_count(words), list[str]()
    summary = paragraph = PROMPTS["nothing"]
    calls = CallLog(folder / "calls.jsonl")
    monitor = logging_monitor()
    with closing(MeteredModel(connect(name, load_registry(), monitor), calls, monitor)) as model:

        def ask(role: str, tokens: int, **fields: object) -> str:
            prompt, warmth = PROMPTS[role].format(**fields), data("sampler")["temperature"]
            request = Request(
                role, prompt, tokens, PROMPTS["system"], temperature=warmth, seed=len(scenes)
            )
            return model.complete(request).text.strip()

        about, each = gist(premise.read_text("utf-8")), words // count
        for number in range(1, count + 1):
            told = {"summary": summary, "paragraph": paragraph, "number": number, "count": count}
            scenes.append(
                ask("scene", round(each * TOKENS_PER_WORD), premise=about, words=each, **told)
            )
            paragraph = "".join(p.text for p in Text(scenes[-1]).paragraphs[-1:])
            if number < count:
                summary = ask("summarise", 220, summary=summary, scene=scenes[-1])
    write_atomically(folder / "manuscript.md", "\n\n* * *\n\n".join(scenes) + "\n")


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
@click.option("--baselines", default=99, help="Give only the first N premises a baseline.")
def main(model: str, folder: Path, premises: tuple[Path, ...], words: int, baselines: int) -> None:
    columns = {}
    for index, premise in enumerate(premises):
        for system in (redthread, baseline)[: 2 if index < baselines else 1]:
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
