from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from redthread.cli.options import PATH, model_options
from redthread.cli.output import kept_lines, log
from redthread.cli.progress import logging_monitor
from redthread.cli.studies.results import Result, study
from redthread.manuscript.reading import read_as_markdown
from redthread.models.options import ModelOptions
from redthread.models.standalone import open_model
from redthread.store.outputs import write_output
from redthread.store.plugin_sets import load_registry
from redthread.studies.intervals import Estimate
from redthread.studies.ratings import UNREADABLE, analyse, model_label
from redthread.studies.sheets import Key, key_path, read_answers, read_key
from redthread_core import ProviderError


def _by_model(name: str, key: Key, sheet: Path, models: ModelOptions) -> dict[int, str]:
    with open_model(name, load_registry(), models, logging_monitor(), sheet) as model:
        labels = {number: model_label(model, item) for number, item in enumerate(key.items, 1)}
    if set(labels.values()) == {UNREADABLE}:
        raise ProviderError(f"no answer from {name} could be read. Try another model.")
    saved = sheet.with_suffix(f".{re.sub(r'[^A-Za-z0-9]+', '-', name)[-60:]}.model-labelled.json")
    kept = write_output(
        saved,
        json.dumps(
            {"labelled_by": f"model-labelled, by {name}", "sheet": key.sheet, "labels": labels},
            indent=1,
        ),
    )
    for line in (f"the labels are in {saved}", *kept_lines(kept)):
        log(line)
    return labels


def _lines(found: dict[str, Any]) -> Iterator[str]:
    yield f"{found['items']} items, {found['labels']}."
    yield "  {for_first} for {first}, {for_second} for {second}".format_map(found)
    for name in ("tied", "followed_position", "unreadable", "unanswered"):
        if found[name]:
            yield f"  {found[name]} {name.replace('_', ' ')}, and not counted"
    if not found["preferred"]:
        yield "No item shows a preference, so there is no result."
        return
    preferred = Estimate(**found["preferred"])
    yield f"Share for {found['first']}, with its 95% interval: {preferred}"
    yield f"Share for whichever came first: {Estimate(**found['chose_a'])}"
    if (preferred.low or 0) <= 0.5 <= (preferred.high or 1):
        yield "The interval holds 0.5, so this sheet does not tell the two apart."
    else:
        yield "The interval excludes 0.5, for this rater and these books."


@click.command()
@click.argument("sheet", type=PATH)
@click.option("--key", "key_file", metavar="FILE", type=PATH, help="By default, SHEET.key.json.")
@model_options
@study("rate")
def command(sheet: Path, key_file: Path | None, models: ModelOptions) -> Result:
    """Analyse a SHEET that has been filled in, or have the --model that you name rate it."""
    key, name = read_key(key_file or key_path(sheet)), models.critic or models.model
    answers = (
        _by_model(name, key, sheet, models)
        if name
        else read_answers(read_as_markdown(sheet), key, str(sheet))
    )
    labels = f"model-labelled by {name}, in both orders" if name else "as answered on the sheet"
    found = {"labels": labels, **analyse(key, answers)}
    share = found["preferred"] and found["preferred"]["value"]
    return Result(
        found, _lines(found), {"preferred": share}, None if name else sheet.stat().st_mtime
    )
