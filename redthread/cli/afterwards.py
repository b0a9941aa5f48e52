"""The user's own command, run when writing ends."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import click
from attrs import frozen

from redthread.cli.options import Command
from redthread.cli.output import warn
from redthread.config import read_config
from redthread.run.folder import Run


@frozen
class Afterwards:
    on_finish: str
    on_hold: str

    @contextmanager
    def watching(self, run: Run) -> Iterator[None]:
        """Enter it before the lock, so that the user's command may itself open the run."""
        try:
            yield
        except Exception:
            _run(self.on_hold, run, "failed")
            raise
        if run.hold():
            _run(self.on_hold, run, "held")
        else:
            _run(self.on_finish, run, "paused" if run.book.gap() else "finished")


def _run(command: str, run: Run, event: str) -> None:
    if not command:
        return
    # Facts about the run go in the environment, where no path can be taken for shell syntax.
    told = {"REDTHREAD_RUN": str(run.path.resolve()), "REDTHREAD_EVENT": event}
    sys.stdout.flush()
    if code := subprocess.run(command, shell=True, env=os.environ | told).returncode:
        warn(f"Warning: your command ended with status {code}: {command}")


def afterwards_options(function: Command) -> Command:
    @click.option("--on-finish", metavar="COMMAND", help="Run this when the writing is done.")
    @click.option("--on-hold", metavar="COMMAND", help="Run this if it is held, or fails.")
    @wraps(function)
    def with_afterwards(on_finish: str | None, on_hold: str | None, **arguments: Any) -> Any:
        config = read_config()
        chosen = Afterwards(
            config.on_finish if on_finish is None else on_finish,
            config.on_hold if on_hold is None else on_hold,
        )
        return function(afterwards=chosen, **arguments)

    return with_afterwards
