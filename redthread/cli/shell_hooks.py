"""The user's own shell commands, run when writing ends."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click
from attrs import frozen

from redthread.cli.options import Command
from redthread.cli.output import warn
from redthread.config.user import read_config
from redthread.store.run import is_run
from redthread.writing.status import RunStatus


@frozen
class ShellHooks:
    on_finish: str
    on_hold: str

    @contextmanager
    def on_failure(self, folder: Path) -> Iterator[None]:
        try:
            yield
        except Exception:
            if is_run(folder):
                _run(self.on_hold, folder, "failed")
            raise

    def after(self, folder: Path, status: RunStatus) -> None:
        if status.hold:
            _run(self.on_hold, folder, "held")
        else:
            _run(self.on_finish, folder, "finished" if status.finished else "paused")


def _run(command: str, folder: Path, event: str) -> None:
    if not command:
        return
    # Facts about the run go in the environment, where no path can be taken for shell syntax.
    facts = {"REDTHREAD_RUN": str(folder.resolve()), "REDTHREAD_EVENT": event}
    if code := subprocess.run(command, shell=True, env=os.environ | facts).returncode:
        warn(f"Warning: your command ended with status {code}: {command}")


def shell_hook_options(function: Command) -> Command:
    @click.option("--on-finish", metavar="COMMAND", help="Run this when the writing is done.")
    @click.option("--on-hold", metavar="COMMAND", help="Run this if it is held, or fails.")
    @wraps(function)
    def with_hooks(on_finish: str | None, on_hold: str | None, **arguments: Any) -> Any:
        config = read_config()
        chosen = ShellHooks(
            config.on_finish if on_finish is None else on_finish,
            config.on_hold if on_hold is None else on_hold,
        )
        return function(hooks=chosen, **arguments)

    return with_hooks
