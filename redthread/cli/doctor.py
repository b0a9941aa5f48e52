from __future__ import annotations

import click

from redthread.cli.options import json_option, model_options
from redthread.cli.output import say_json, say_table
from redthread.cli.progress import logging_monitor
from redthread.models.doctor import diagnose
from redthread.models.options import ModelOptions


@click.command()
@model_options
@json_option
def command(models: ModelOptions, as_json: bool) -> int:
    """Check the plugins, the servers, the model's context size and GPU spill."""
    found = diagnose(models, logging_monitor())
    if as_json:
        say_json({"checks": [diagnosis._asdict() for diagnosis in found]})
    else:
        say_table(found)
    return int(any(diagnosis.status == "problem" for diagnosis in found))
