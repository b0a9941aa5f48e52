from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import click
from attrs import asdict

from redthread.cli.options import PATH, reading_options
from redthread.cli.output import kept_lines, table
from redthread.cli.progress import logging_monitor
from redthread.cli.studies.results import Result, study
from redthread.manuscript.reading import Hints
from redthread.phrasing import counted, did_you_mean
from redthread.studies import plots
from redthread.studies.intervals import figure
from redthread.studies.noise import Comparison, replication
from redthread.studies.panel import Prose, panel
from redthread.studies.readings import Reading, compare_panels, read_panel
from redthread.studies.specimens import Specimen, on_common_ground, read_group
from redthread_core import InputError

#: Groups further apart in length than this differ in whatever accumulates, for that reason alone.
LENGTH_RATIO = 1.25


def _words(group: Sequence[Specimen]) -> int:
    return round(fmean(specimen.words for specimen in group))


def _heading(label: str, group: Sequence[Specimen]) -> str:
    scenes = counted(round(fmean(len(specimen.scenes) for specimen in group)), "scene")
    return (
        f"{label}: {counted(len(group), 'book')} of {_words(group):,} words and {scenes}"
        + " on average" * bool(group[1:])
    )


def _panel_lines(readings: Sequence[Reading]) -> Iterator[str]:
    rows: list[Sequence[object]] = [
        ("", "value (95% interval)", "novels, at this length", "", "by quarter")
    ]
    for r in readings:
        outside = r.estimate and r.human and not r.human[0] <= r.estimate.value <= r.human[1]
        human = " to ".join(map(figure, r.human)) if r.human else "no range"
        quarters = "  ".join(map(figure, r.mean_quarters))
        rows.append(
            (
                r.measure.name,
                r.estimate or "not measured",
                human,
                "outside" if outside else "",
                quarters,
            )
        )
    yield from table(rows, "  ")


def _comparison_lines(compared: Mapping[str, Comparison]) -> Iterator[str]:
    rows = [
        (
            name,
            f"{c.difference:+.3g}",
            *("none" if x is None else figure(x) for x in (c.floor, c.bar)),
            c.verdict,
        )
        for name, c in compared.items()
    ]
    yield from table([("", "difference", "floor", "must exceed", ""), *rows], "  ")


def _as_data(group: Sequence[Specimen], readings: Sequence[Reading]) -> dict[str, Any]:
    measures = {
        r.measure.name: {
            "what": r.measure.what,
            **(asdict(r.estimate) if r.estimate else dict.fromkeys(("value", "low", "high"))),
            "each": r.values,
            "quarters": r.mean_quarters or None,
            "human": r.human,
        }
        for r in readings
    }
    books = [{"path": str(s.path), "words": s.words, "scenes": len(s.scenes)} for s in group]
    return {"books": books, "measures": measures}


def _matches(group: Sequence[Specimen], name: str) -> Result:
    listing = {measure.name: measure.matches for measure in panel().values() if measure.matches}
    if name not in listing:
        raise InputError(f"no measure {name!r} has matches to list; {did_you_mean(name, listing)}")
    found = [
        f"{s.path}: {' '.join(match.split())}"
        for s in group
        for match in listing[name](Prose(s.scenes))
    ]
    return Result(
        {"matches": found}, [f"{panel()[name].what}. Matches: {len(found):,}", *found], {}
    )


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--against", metavar="PATH", multiple=True, type=PATH, help="Another group.")
@click.option("--matches", metavar="MEASURE", help="List what this measure matched.")
@click.option("--plot", metavar="FILE", type=PATH, help="Draw the panel, as .png, .svg or .pdf.")
@reading_options
@study("measures")
def command(
    paths: Sequence[Path],
    against: Sequence[Path],
    matches: str | None,
    plot: Path | None,
    encoding: str | None,
    headings: tuple[str, ...],
) -> Result:
    """Measure manuscripts, runs or a folder of replicates, beside published novels."""
    plots.require_picture(plot)
    whole = [
        read_group(given, Hints(encoding, headings), logging_monitor())
        for given in (paths, against)
    ]
    if matches:
        return _matches(whole[0], matches)
    if {s.path.resolve() for s in whole[0]} & {s.path.resolve() for s in whole[1]}:
        raise InputError("a book is in both groups, and would be compared with itself.")
    group, other = on_common_ground(whole)
    groups = {"group": group, "against": other} if other else {"group": group}
    panels = {label: read_panel(books) for label, books in groups.items()}
    data: dict[str, Any] = {label: _as_data(groups[label], panels[label]) for label in groups}
    lines = [
        line
        for label in groups
        for line in (_heading(label.title(), groups[label]), *_panel_lines(panels[label]))
    ]
    figures = {r.measure.name: r.estimate.value if r.estimate else None for r in panels["group"]}
    notes = []
    if [group, other] != whole:
        notes.append(
            "Some runs stop early, so all are cut to their first "
            f"{counted(len(group[0].scenes), 'scene')}."
        )
    if other:
        replicated, missing = replication(group, other)
        compared = compare_panels(panels["group"], panels["against"], replicated)
        data["comparison"] = {
            name: asdict(c) | {"verdict": c.verdict} for name, c in compared.items()
        }
        lines += ["Group less against:", *_comparison_lines(compared)]
        figures = {n: c.difference for n, c in compared.items() if c.verdict in ("higher", "lower")}
        if missing:
            notes.append(missing)
        if max(_words(group), _words(other)) > LENGTH_RATIO * min(_words(group), _words(other)):
            notes.append(
                "The groups differ in length by over a quarter, which alone moves what accumulates."
            )
    if plot:
        notes += kept_lines(plots.plot_panel(panels, plot))
        notes.append(f"The plots are in {plot}")
    return Result(data | {"notes": notes}, [*lines, *notes], figures, min(s.made for s in group))
