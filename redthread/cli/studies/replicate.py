from __future__ import annotations

from itertools import cycle, islice
from pathlib import Path
from typing import Any, get_args

import click
from attrs import evolve

from redthread.api.project import Project
from redthread.cli.options import PATH, model_options_for_servers, run_argument
from redthread.cli.output import log, table
from redthread.cli.progress import logging_monitor
from redthread.cli.studies.results import Result, study
from redthread.models.choosing import choose_writer, provider_of
from redthread.models.options import ModelOptions
from redthread.store.plugin_sets import load_registry
from redthread.store.run import Run
from redthread.store.settings import Mechanism
from redthread.studies.replicates import lay_out, write_all


@click.command()
@run_argument
@click.option("--out", "target", metavar="FOLDER", type=PATH, required=True, help="For the runs.")
@click.option("-n", "--runs", "count", type=click.IntRange(1, 999), default=4, show_default=True)
@click.option(
    "--without", multiple=True, type=click.Choice(get_args(Mechanism)), help="Ablate this."
)
@click.option("--until", type=click.IntRange(1), metavar="N", help="Stop each after scene N.")
@click.option("--seed", type=int, help="The runs' seeds derive from it; by default, RUN's.")
@click.option("--jobs", type=click.IntRange(1, 256), help="Runs at once; one for each endpoint.")
@model_options_for_servers
@study("replicate")
def command(
    folder: Path,
    target: Path,
    count: int,
    without: tuple[Any, ...],
    until: int | None,
    seed: int | None,
    jobs: int | None,
    models: ModelOptions,
    endpoints: tuple[str, ...],
) -> Result:
    """Write RUN's plan from the start, several times over. Run it again to resume.

    Repeat --endpoint to share the runs among servers. The gate cannot be ablated.
    """
    source = Run(folder)
    registry, given = load_registry(source), source.settings
    writer = choose_writer(models.model, registry, given.model)
    critic = models.critic or given.critic
    for name in filter(None, (writer.name, critic)):  # before the runs are laid out with it
        provider_of(name, registry)
    log(f"model: {writer.name} ({writer.reason})")
    settings = evolve(
        given,
        model=writer.name,
        critic=critic,
        seed=given.seed if seed is None else seed,
        without=tuple(sorted({*given.without, *without})),
    )
    runs = lay_out(source, target, count, settings)
    caps = {"tokens": models.max_tokens, "cost": models.max_cost, "minutes": models.max_minutes}
    shared = [f"--max-{name}={cap}" for name, cap in caps.items() if cap is not None]
    shared += [f"--until={until}"] * bool(until) + ["--accept-plugins"] * models.accept_plugins
    servers = [[f"--endpoint={url}"] for url in endpoints] or [[]]
    lanes = [[*shared, *server] for server in islice(cycle(servers), jobs or len(servers))]
    codes = write_all(runs, lanes, logging_monitor())

    rows = [
        {
            "run": str(run.path),
            "seed": run.settings.seed,
            "committed": status.committed,
            "held": status.held,
            "words": status.words,
            "output_tokens": status.writing.output_tokens,
        }
        for run in runs
        for status in [Project(run.path).status()]
    ]
    finished = sum(codes.get(run.path) == 0 for run in runs)
    lines = table(
        [list(rows[0]), *(["" if v is None else v for v in row.values()] for row in rows)]
    )
    return Result(
        {"without": settings.without, "finished": finished, "runs": rows},
        [*lines, f"{finished} of {count} finished. Next: redthread measures {target}"],
        {"finished": finished},
        code=max(code if code in (0, 1, 2) else 3 for code in codes.values()),
    )
