"""Kill commands at every write point, then `write` at random: `python -m trials.crashes [N]`."""

from __future__ import annotations

import contextlib
import io
import os
import random
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

from redthread.cli import invoke
from redthread.memory.so_far import record_of
from redthread.models import marking
from redthread.models.call_log import CallLog
from redthread.store.revisions import REVISION
from redthread.store.run import Run
from redthread.store.verification import problems
from redthread_core import Request
from trials import scripted
from trials.loopback import Loopback

#: In a command, this stands for the run's folder.
RUN = "RUN"
Command = Sequence[object]


def _recorded(run: Run) -> bool:
    return all(record_of(commit).summary for _, commit in run.book.committed())


def _replanned(run: Run) -> bool:
    return bool(run.journal.live(REVISION))


class Interruption(NamedTuple):
    name: str
    #: The commands that make the run, and the one that is killed.
    before: Sequence[Command]
    command: Command
    #: Whether the command's work is all there.
    done: Callable[[Run], bool]
    #: Whether the writer refuses the first scene as it was planned.
    refusing: bool = False
    #: Whether running it again after it has finished would do something more.
    repeats: bool = False


_BEGUN = (("example", RUN), ("write", RUN, "--until", 1))
INTERRUPTIONS = (
    Interruption(
        "a scene and its record",
        _BEGUN,
        ("write", RUN, "--until", 2),
        lambda run: run.book.gap() == 3 and _recorded(run),
    ),
    Interruption(
        "the records of an imported book",
        [("import", "BOOK", "--out", RUN)],
        ("record", RUN),
        _recorded,
    ),
    Interruption(
        "a refused scene's re-planning",
        _BEGUN[:1],
        ("write", RUN, "--until", 1),
        lambda run: run.book.gap() == 2 and _replanned(run),
        refusing=True,
    ),
    Interruption(
        "the author's re-planning", _BEGUN, ("scene", "replan", RUN, 3), _replanned, repeats=True
    ),
)


def _refusing(request: Request) -> str:
    refuses = not request.schema and ("novelist" not in request.system or "weed" in repr(request))
    return "I'm sorry, but I can't help with that." if refuses else scripted.answer(request)


@contextlib.contextmanager
def _trusted_with_records() -> Iterator[None]:
    """No script can pass the exam, and without a pass there is no record to lose."""
    sit = marking.sit

    def lenient(probe: Any, mark: Any) -> marking.Score:
        return marking.Score(True) if probe.id == "extraction" else sit(probe, mark)

    with patch.object(marking, "sit", lenient):
        yield


def _quietly(command: Command, folder: Path) -> int:
    paths = {RUN: folder, "BOOK": folder.with_name("book.md")}
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return invoke([str(paths.get(str(word), word)) for word in command])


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


def _texts(folder: Path) -> dict[str, str]:
    return {name: commit.verdict.text_hash for name, commit in Run(folder).book.commits.items()}


def _killed(command: Command, folder: Path, *, point: int = 0, after: float = 0) -> bool:
    """Run it in a child, and say whether it died. Either way the run must be sound afterwards."""
    before = _texts(folder)
    if not (child := os.fork()):
        _dying_at(point)
        os._exit(_quietly(command, folder))
    if after:
        time.sleep(after)
        os.kill(child, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    run = Run(folder)
    assert status in (0, -signal.SIGKILL), f"{command} exited with {status}"
    assert not (found := list(problems(run))), found
    assert before.items() <= _texts(folder).items()
    assert run.copy.edits() == []
    return status != 0


def _require_whole(folder: Path) -> None:
    run = Run(folder)
    assert not (found := list(problems(run))), found
    assert len(list((folder / "scenes").glob("*.md"))) == len(run.book.commits)
    paid = [call.request for call in CallLog.of_run(folder).calls if not call.error]
    assert len(paid) == len(set(paid)), "a finished call was paid for twice"


def _made(commands: Sequence[Command], folder: Path) -> Path:
    chapters = (f"# Chapter {n}\n\n{scripted.prose(300, n)}\n\n" for n in (1, 2))
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.with_name("book.md").write_text("".join(chapters), "utf-8")
    assert [_quietly(command, folder) for command in commands] == [0] * len(commands)
    return folder


def at_write_points(server: Loopback, scratch: Path, trial: Interruption, every: int = 1) -> int:
    """Returns how many kills there were."""
    with _trusted_with_records():
        template = _made(trial.before, scratch / "template")
        server.script = _refusing if trial.refusing else scripted.answer
        for kills in count():
            folder = shutil.copytree(template, scratch / f"point-{kills}")
            killed = _killed(trial.command, folder, point=1 + kills * every)
            finished = trial.repeats and trial.done(Run(folder))
            assert _quietly(("sync", RUN) if finished else trial.command, folder) == 0
            assert trial.done(Run(folder))
            _require_whole(folder)
            if not killed:
                return kills
    raise AssertionError("unreachable")


def at_random(server: Loopback, scratch: Path, kills: int) -> int:
    """Returns how many kills landed."""
    dice, landed, server.script = random.Random(0), 0, scripted.answer
    with _trusted_with_records():
        template = _made(_BEGUN, scratch / "template")
        while landed < kills:
            folder = shutil.copytree(template, scratch / f"random-{landed}-{dice.random()}")
            while landed < kills and Run(folder).book.gap():
                landed += _killed(("write", RUN), folder, after=dice.uniform(0.001, 0.3))
            assert _quietly(("write", RUN), folder) == 0
            assert Run(folder).book.gap() is None and _recorded(Run(folder))
            _require_whole(folder)
    return landed


def main(kills: int = 200) -> None:
    with TemporaryDirectory() as temporary, contextlib.closing(Loopback()) as server:
        environment = {"OPENAI_BASE_URL": f"{server.url}/v1", "REDTHREAD_MODEL": "openai:novelist"}
        with patch.dict(os.environ, environment, REDTHREAD_CACHE=temporary):
            for number, trial in enumerate(INTERRUPTIONS):
                points = at_write_points(server, Path(temporary, str(number)), trial)
                print(f"{trial.name}: killed at {points} write points", flush=True)
            print(f"a book: killed at {at_random(server, Path(temporary), kills)} random moments")
    print("every run was sound, and resumed")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
