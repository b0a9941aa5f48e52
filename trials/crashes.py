"""Kill `write` at every write point of a commit, then at random: `python -m trials.crashes [N]`."""

from __future__ import annotations

import contextlib
import io
import os
import random
import shutil
import signal
import sys
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from redthread.cli import invoke
from redthread.models.call_log import CallLog
from redthread.store.run import Run
from redthread.store.verification import problems
from trials.loopback import Loopback


def _quietly(*arguments: object) -> int:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return invoke([str(argument) for argument in arguments])


def _dying_at(point: int) -> None:
    """Make the process kill itself just before or just after its nth durable step."""
    steps = count(1)

    def lethal(real: Callable[..., Any]) -> Callable[..., Any]:
        def step(*arguments: Any) -> None:
            for moment in ("before", "after"):
                if next(steps) == point:
                    os.kill(os.getpid(), signal.SIGKILL)
                if moment == "before":
                    real(*arguments)

        return step

    os.fsync, os.replace = lethal(os.fsync), lethal(os.replace)


def _killed(folder: Path, *, point: int = 0, after: float = 0) -> bool:
    """Write in a child, and say whether it died. Either way the run must be sound afterwards."""
    before = {name: commit.verdict.text_hash for name, commit in Run(folder).book.commits.items()}
    if not (child := os.fork()):
        _dying_at(point)
        os._exit(_quietly("write", folder, *(["--until", 2] if point else [])))
    if after:
        time.sleep(after)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    run = Run(folder)
    assert status in (0, -signal.SIGKILL), f"write exited with {status}"
    assert not (found := list(problems(run))), found
    assert before.items() <= {n: c.verdict.text_hash for n, c in run.book.commits.items()}.items()
    assert run.copy.edits() == []
    return status != 0


def _resumes(folder: Path, scenes: int) -> None:
    assert _quietly("write", folder, "--until", scenes) == 0
    assert len(list((folder / "scenes").glob("*.md"))) == scenes
    paid = [call.request for call in CallLog.of_run(folder).calls if not call.error]
    assert len(paid) == len(set(paid)), "a finished call was paid for twice"


def crash_trial(scratch: Path, kills: int) -> tuple[int, int]:
    """Returns how many write points there were, and how many random kills landed."""
    template = scratch / "template"
    assert _quietly("example", template) == _quietly("write", template, "--until", 1) == 0
    for point in count(1):
        folder = shutil.copytree(template, scratch / f"point-{point}")
        if not _killed(folder, point=point):
            break
        _resumes(folder, 2)
    dice, landed = random.Random(0), 0
    while landed < kills:
        folder = shutil.copytree(template, scratch / f"random-{landed}-{dice.random()}")
        while landed < kills and Run(folder).book.gap():
            landed += _killed(folder, after=dice.uniform(0.001, 0.3))
        _resumes(folder, 10)
    return point - 1, landed


if __name__ == "__main__":
    with TemporaryDirectory() as temporary, contextlib.closing(Loopback()) as server:
        environment = {"OPENAI_BASE_URL": f"{server.url}/v1", "REDTHREAD_MODEL": "openai:novelist"}
        with patch.dict(os.environ, environment, REDTHREAD_CACHE=temporary):
            points, kills = crash_trial(Path(temporary), int(sys.argv[1]) if sys.argv[1:] else 200)
    print(
        f"killed at {points} write points and {kills} random moments; every run was sound and "
        "resumed"
    )
