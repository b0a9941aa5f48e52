from __future__ import annotations

import click
from attrs import asdict

from redthread.checking.examining import ExamReport, recorded_results, sit_exams
from redthread.cli.options import json_option, model_options
from redthread.cli.output import say, say_json, say_table
from redthread.cli.progress import logging_monitor
from redthread.models.options import ModelOptions


def _show(report: ExamReport) -> None:
    rows = [
        (
            result.model,
            result.probe,
            "passed" if score.passed else "failed",
            f"{score.false_claims} of {score.chances}",
            f"{score.found} of {score.findable}",
            f"{score.sat} of {score.controls}",
            result.at[:10],
        )
        for result in report.results
        for score in [result.score]
    ]
    if rows:
        say_table([("model", "probe", "", "false claims", "found", "controls sat", "on"), *rows])
    elif not report.not_sat:
        say("No result is on record. An exam is sat when it is first needed, or now with --sit.")
    for probe, reason in report.not_sat:
        say(f"{probe} could not be sat, and nothing was recorded: {reason}")


@click.command()
@click.argument("names", metavar="[PROBE]...", nargs=-1)
@click.option("--sit", "--again", is_flag=True, help="Sit them now, replacing any earlier result.")
@model_options
@json_option
def command(names: tuple[str, ...], sit: bool, models: ModelOptions, as_json: bool) -> int:
    """Show which probes each model may serve, or have one sit the exams again."""
    report = sit_exams(names, models, logging_monitor()) if sit else recorded_results(names, models)
    if as_json:
        results = [
            {"model": r.model, "probe": r.probe, "at": r.at, **asdict(r.score)}
            for r in report.results
        ]
        say_json({"results": results, "not_sat": dict(report.not_sat)})
    else:
        _show(report)
    return 3 if report.not_sat else 0
