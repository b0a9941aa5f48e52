from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.options import PATH, run_argument
from redthread.cli.output import kept_lines
from redthread.cli.studies.results import Result, study
from redthread.store.run import Run
from redthread.studies import plots
from redthread.studies.dependencies import graph_of


@click.command()
@run_argument
@click.option("--plot", "--out", metavar="FILE", type=PATH, help="Draw it, as .png, .svg or .pdf.")
@study("depends")
def command(folder: Path, plot: Path | None) -> Result:
    """Show which scenes of RUN build on which, and how far back its ending reaches."""
    plots.require_picture(plot)
    graph = graph_of(Run(folder).book.plan)
    last, reach = len(graph.needs), graph.reach
    share, earliest = len(reach) / (last - 1), min(reach, default=None)
    lines = [
        *(
            f"scene {n} builds on {', '.join(map(str, sorted(all_)))}"
            for n, all_ in graph.needs.items()
            if all_
        ),
        f"Orphans, on which nothing builds: {', '.join(map(str, graph.orphans)) or 'none'}",
        f"The ending builds on {len(reach)} of {last - 1} scenes"
        + f", back to scene {earliest}" * bool(reach)
        + ".",
        "This is what the plan declares. Whether the prose bears it out is not measured.",
    ]
    if plot:
        lines += kept_lines(plots.plot_graph(graph, plot))
        lines.append(f"The picture is in {plot}")
    ending = {"scenes": reach, "share": share, "earliest": earliest}
    data = {"scenes": last, "edges": graph.edges, "orphans": graph.orphans, "ending": ending}
    return Result(data, lines, {"orphans": len(graph.orphans), "ending_reach": share})
