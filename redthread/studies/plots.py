"""Pictures. No text from a book is drawn, so none can be taken for markup."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from redthread.store.outputs import write_output
from redthread.studies.dependencies import Graph
from redthread.studies.libraries import library
from redthread.studies.readings import Reading
from redthread_core import InputError

RED, BLUE, GREY, BAND = "#b3261e", "#1f5fa8", "#8a8a8a", "#e6e2d8"
COLUMNS = 4


def require_picture(path: Path | None) -> None:
    if path and path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"end {path.name} with .png, .svg or .pdf.")


def _save(figure: Any, path: Path) -> Path | None:
    """Returns where the file that was there is kept, unless it was a plot of ours."""
    drawn = io.BytesIO()
    figure.savefig(drawn, format=path.suffix.lower()[1:], dpi=130)
    return write_output(path, drawn.getvalue())


def _figure(width: float, height: float) -> Any:
    return library("matplotlib.figure").Figure((width, height), layout="constrained")


def plot_panel(groups: Mapping[str, Sequence[Reading]], path: Path) -> Path | None:
    """For each measure, a dot for each book, or a line by quarter if it accumulates."""
    count = len(next(iter(groups.values())))
    figure = _figure(3 * COLUMNS, 2.3 * -(-count // COLUMNS))
    for index, readings in enumerate(zip(*groups.values(), strict=True), 1):
        axes = figure.add_subplot(-(-count // COLUMNS), COLUMNS, index)
        axes.set_title(readings[0].measure.name, fontsize=10, loc="left")
        axes.spines[["top", "right"]].set_visible(False)
        if readings[0].measure.so_far:
            _by_quarter(axes, readings)
        else:
            _by_group(axes, readings, list(groups))
    legend = ", ".join(
        f"{colour}: {name}" for colour, name in zip(("red", "blue"), groups, strict=False)
    )
    figure.supxlabel(
        f"{legend}; shaded: novels at the same length; bars: 95% intervals", fontsize=9
    )
    return _save(figure, path)


def _by_quarter(axes: Any, readings: Sequence[Reading]) -> None:
    bands = [(n, *band) for n, band in enumerate(readings[0].human_by_quarter, 1) if band]
    if bands:
        axes.fill_between(*zip(*bands, strict=True), color=BAND)
    for reading, colour in zip(readings, (RED, BLUE), strict=False):
        for quarters in filter(None, reading.quarters):
            axes.plot(range(1, 5), quarters, ".-", color=colour, alpha=0.7, linewidth=1)
    axes.set_xticks(range(1, 5), ["¼", "½", "¾", "whole"])


def _by_group(axes: Any, readings: Sequence[Reading], names: Sequence[str]) -> None:
    if human := readings[0].human:
        axes.axhspan(*human, color=BAND)
    for place, (reading, colour) in enumerate(zip(readings, (RED, BLUE), strict=False)):
        axes.plot([place - 0.1] * len(reading.values), reading.values, ".", color=colour, alpha=0.6)
        if (estimate := reading.estimate) and estimate.low is not None:
            axes.plot([place + 0.1] * 2, [estimate.low, estimate.high], color=colour)
            axes.plot(place + 0.1, estimate.value, "o", color=colour)
    axes.set_xticks(range(len(names)), names)
    axes.set_xlim(-0.6, len(names) - 0.4)


def plot_graph(graph: Graph, path: Path) -> Path | None:
    """Scenes on a line, with an arc from each to every scene that it builds on."""
    count, patches = len(graph.needs), library("matplotlib.patches")
    figure = _figure(min(24, max(7, count * 0.2)), 3.6)
    axes = figure.add_subplot()
    reached = {*graph.reach, count}
    for scene, earlier in graph.edges:
        span, colour = scene - earlier, RED if scene in reached else GREY
        centre = ((scene + earlier) / 2, 0)
        axes.add_patch(
            patches.Arc(centre, span, 2 * span**0.5, theta2=180, color=colour, linewidth=0.9)
        )
    for scene in graph.needs:
        colour = RED if scene in reached else GREY
        axes.plot(
            scene,
            0,
            "o",
            color=colour,
            markerfacecolor="white" if scene in graph.orphans else colour,
        )
    tallest = max((scene - earlier for scene, earlier in graph.edges), default=1) ** 0.5
    axes.set(xlim=(0.3, count + 0.7), ylim=(-0.1 * tallest, 1.1 * tallest), yticks=[])
    axes.set_xticks(range(1, count + 1, -(-count // 36)))
    axes.set_xlabel("Scene. Red: the ending builds on it. Hollow: nothing does.")
    axes.spines[["top", "right", "left"]].set_visible(False)
    return _save(figure, path)
