from __future__ import annotations

import click

from redthread.calls.inventory import card_gigabytes, gigabytes_needed, shelf
from redthread.cli.options import json_option
from redthread.cli.output import say, say_json, say_table, warn
from redthread.plugin_sets import load_registry
from redthread.profiles.profile import load_profile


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
    registry, card = load_registry(), vram or card_gigabytes()
    rows, records = [], []
    for found in (shelf(registry, scheme) for scheme in registry.providers):
        if found.problem:
            warn(f"{found.scheme}: {found.problem}")
        for model in found.models:
            name, needed = f"{found.scheme}:{model.name}", gigabytes_needed(model, context)
            fits = needed <= card if needed and card else None
            notes = {
                "fits" if fits else "does not fit": fits is not None,
                "embeddings only": model.embedding_only,
                "cache size guessed": needed and not model.cache_per_token,
                "has a profile": load_profile(name),
            }
            size = f"{needed:.1f} GB" if needed else "size unknown"
            rows.append((name, size, ", ".join(note for note, holds in notes.items() if holds)))
            records.append(
                {
                    "name": name,
                    "gigabytes": needed,
                    "fits": fits,
                    "embedding_only": model.embedding_only,
                }
            )
    if as_json:
        say_json({"vram": card, "context": context, "models": records})
        return
    say_table(rows)
    say(f"Sizes include {context:,} tokens of context." if rows else "No model is installed yet.")
    if rows and not card:
        say("Give --vram GB to see which fit.")
