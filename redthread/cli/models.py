from __future__ import annotations

import click
from attrs import asdict

from redthread.cli.options import json_option
from redthread.cli.output import say, say_json, say_table, warn
from redthread.models.inventory import (
    SizedModel,
    take_inventory,
)


@click.command()
@click.option(
    "--vram", type=click.FloatRange(0, min_open=True), metavar="GB", help="The card's memory."
)
@click.option(
    "--context", default=8192, type=click.IntRange(512), help="Tokens of context to allow for."
)
@json_option
def command(vram: float | None, context: int, as_json: bool) -> None:
    """List the installed models, and say which fit the card with their context cache."""
    inventory = take_inventory(vram, context)
    for problem in inventory.problems:
        warn(problem)
    if as_json:
        records = [asdict(model) for model in inventory.models]
        say_json(
            {
                "vram": inventory.vram,
                "memory": inventory.memory,
                "context": context,
                "models": records,
            }
        )
    elif not inventory.models:
        say("No model is installed yet.")
    else:
        say_table(map(_row, inventory.models))
        say(f"Sizes include {context:,} tokens of context.")
        if not inventory.vram:
            say(f"No card is known, so a model may take {inventory.memory:.0f} GB of main memory.")


def _row(model: SizedModel) -> tuple[str, str, str]:
    notes = {
        "fits" if model.fits else "does not fit": model.fits is not None,
        "embeddings only": model.embedding_only,
        "cache size guessed": model.cache_guessed,
        "runs on the processor": model.processor_only,
        "has a profile": model.has_profile,
    }
    size = f"{model.gigabytes:.1f} GB" if model.gigabytes else "size unknown"
    return model.name, size, ", ".join(note for note, holds in notes.items() if holds)
