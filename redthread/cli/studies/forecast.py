from __future__ import annotations

from pathlib import Path

import click
from attrs import asdict

from redthread.cli.options import PATH, model_options, reading_options
from redthread.cli.output import log, table
from redthread.cli.progress import logging_monitor
from redthread.cli.studies.results import Result, study
from redthread.manuscript.reading import Hints
from redthread.models.choosing import choose_writer
from redthread.models.options import ModelOptions
from redthread.models.standalone import open_model
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run, is_run
from redthread.studies import forecasts
from redthread.studies.embeddings import Embedder
from redthread.studies.specimens import read_specimen
from redthread_core import InputError, ProviderError, words_in


@click.command()
@click.argument("path", type=PATH)
@click.option(
    "--out", "target", metavar="FILE.json", type=PATH, required=True, help="For the forecasts."
)
@click.option("--scenes", "most", type=click.IntRange(1), default=35, help="At most this many; 35.")
@click.option("--embedder", metavar="SCHEME:NAME", help="Score by its embeddings too.")
@reading_options
@model_options
@study("forecast")
def command(
    path: Path,
    target: Path,
    most: int,
    embedder: str | None,
    models: ModelOptions,
    encoding: str | None,
    headings: tuple[str, ...],
) -> Result:
    """Have a model predict each next scene of PATH, blind, and score it against a decoy.

    The forecasts are saved before any is scored. Run it again to resume, or to score them anew.
    """
    monitor = logging_monitor()
    scenes = read_specimen(path, Hints(encoding, headings), monitor).scenes
    registry = load_registry()
    embed = Embedder(embedder, registry, monitor) if embedder else None
    numbers, saved = forecasts.scored_scenes(scenes, most), forecasts.load(target, scenes)
    if models.model and (other := {f.model for f in saved.values()} - {models.model}):
        raise InputError(f"{target} holds forecasts by {min(other)}. Choose another --out.")
    if due := [number for number in numbers if number not in saved]:
        earlier = next(
            (f.model for f in saved.values()), Run(path).settings.model if is_run(path) else ""
        )
        name = choose_writer(models.model, registry, earlier).name
        with open_model(name, registry, models, monitor, target) as model:
            for number in due:
                saved[number] = forecasts.predict(model, scenes, number)
                forecasts.save(target, saved)
                log(f"forecast for scene {number} saved")
    guesses = {n: saved[n].prediction for n in numbers if words_in(saved[n].prediction)}
    if not guesses:
        raise ProviderError(f"every forecast in {target} is empty. Try another model and --out.")
    methods = {"words": forecasts.by_words(scenes)}
    if embed:
        methods["embeddings"] = lambda texts: [dict(enumerate(vector)) for vector in embed(texts)]
    # What was shown already resembles the next scene, so a forecast has that to beat.
    echoes = {number: forecasts.context(scenes, number) for number in guesses}
    scores = {
        name + label: forecasts.score(texts, scenes, vectors)
        for name, vectors in methods.items()
        for label, texts in (("", guesses), (", by the context alone", echoes))
    }
    rows = [(name, s.wins, s.losses, s.ties, s.rate or "undecided") for name, s in scores.items()]
    lines = [
        f"{len(guesses)} forecasts are scored and {len(numbers) - len(guesses)} were empty; all "
        f"are in {target}",
        *table([("", "true scene", "decoy", "tie", "share won (95% interval)"), *rows]),
        "Chance is 0.5. This measures how foreseeable the book is to this model, not its tension.",
    ]
    data = {name: asdict(s) | {"rate": s.rate and asdict(s.rate)} for name, s in scores.items()}
    figures = {name: s.rate.value if s.rate else None for name, s in scores.items()}
    return Result(
        {"forecasts": len(guesses), "scores": data},
        lines,
        figures,
        None if due else target.stat().st_mtime,
    )
