"""Write one plan several times, under different seeds."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import evolve

from redthread.monitor import Monitor
from redthread.store.run import Run, is_run, require_vacant
from redthread.store.settings import Settings
from redthread_core import InputError
from redthread_core.book import PIN
from redthread_core.records import to_data
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash

ORIGIN = "replicate.json"


def origin_of(run: Run) -> str:
    """A hash of a run's plan. A replicate keeps the one that it began with, through amendments."""
    if not (path := run.path / ORIGIN).exists():
        return content_hash(json.dumps(to_data(run.book.plan), sort_keys=True))[:16]
    try:
        return str(json.loads(path.read_bytes())["plan"])
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{path} is damaged. Copy it from another replicate of the plan."
        ) from None


def condition_of(settings: Settings) -> dict[str, Any]:
    """Everything that replicates must share."""
    shared: dict[str, Any] = to_data(evolve(settings, seed=0))
    return shared


def lay_out(source: Run, folder: Path, count: int, settings: Settings) -> list[Run]:
    """Unwritten copies of the plan, or the ones that this same study made earlier."""
    if not (folder.is_dir() and any(map(is_run, folder.iterdir()))):
        require_vacant(folder)
    origin, runs = origin_of(source), []
    for index in range(1, count + 1):
        path = folder / f"{index:02}"
        # Conditions get seeds of their own, so that no two groups share a draft by construction.
        seed = int(content_hash(f"{settings.seed} {index} {settings.without}")[:7], 16)
        run = Run(path) if is_run(path) else Run.create(path, evolve(settings, seed=seed))
        if not run.planned:
            write_atomically(path / ORIGIN, json.dumps({"plan": origin}))
            seeded = [e.data for e in source.journal.live(PIN) if not e.data["scene"]]
            for data in seeded[len(run.journal.entries) :]:
                run.journal.append(PIN, data)
            run.lay_down(source.book.plan)
        if (origin_of(run), run.settings) != (origin, evolve(settings, seed=seed)):
            raise InputError(
                f"{folder} holds replicates of another plan, model or setting. Choose another "
                "--out."
            )
        runs.append(run)
    return runs


def write_all(
    runs: Sequence[Run], lanes: Sequence[Sequence[str]], monitor: Monitor
) -> dict[Path, int]:
    """Each run's exit code. A lane is the options of one `write` at a time, such as its server."""
    waiting, codes = [run.path for run in runs], {}
    busy: dict[int, tuple[Path, subprocess.Popen[bytes]]] = {}
    free = list(range(len(lanes)))
    try:
        while busy or (waiting and free):
            while waiting and free:
                lane, path = free.pop(0), waiting.pop(0)
                monitor.notice(f"writing {path}; its log is {path / 'write.log'}")
                busy[lane] = path, _start(path, lanes[lane])
            time.sleep(0.05)
            for lane, (path, process) in list(busy.items()):
                if (code := process.poll()) is None:
                    continue
                del busy[lane]
                codes[path] = code
                if code in (0, 1):
                    free.append(lane)
                else:  # its server or its budget has failed, so the other lanes take over
                    last_words = (path / "write.log").read_text("utf-8", "replace").strip()
                    monitor.notice(f"{path} stopped: {last_words.rpartition(chr(10))[2]}")
                    waiting.append(path)
    finally:
        for _, process in busy.values():
            process.terminate()
            process.wait()
    return codes


def _start(path: Path, options: Sequence[str]) -> subprocess.Popen[bytes]:
    quiet = ("--on-finish", "", "--on-hold", "")
    command = [sys.executable, "-P", "-m", "redthread", "write", *quiet, *options, "--", str(path)]
    with (path / "write.log").open("ab") as log:
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
