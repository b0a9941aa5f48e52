from __future__ import annotations

from math import isfinite
from pathlib import Path

import click

from redthread.cli.options import PATH
from redthread.cli.output import say
from redthread.studies.predictions import Prediction, save


@click.command()
@click.argument("study")
@click.argument("figure")
@click.argument("claim")
@click.option("--above", type=float, help="The claim holds if the figure is above this.")
@click.option("--below", type=float, help="Or if it is below this.")
@click.option("--out", "target", metavar="FILE", type=PATH, required=True)
def command(
    study: str, figure: str, claim: str, above: float | None, below: float | None, target: Path
) -> None:
    """Save a CLAIM about one FIGURE of a STUDY. Then give the study --prediction FILE."""
    threshold = below if above is None else above
    if threshold is None or not isfinite(threshold) or None not in (above, below):
        raise click.UsageError("give a number for exactly one of --above and --below.")
    save(Prediction(claim, study, figure, "below" if above is None else "above", threshold), target)
    say(f"Saved. Run `redthread {study}` with --prediction {target}")
