"""Show an operation's events on stderr: as a log and, on a terminal, with a bar below it."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from redthread.cli.output import log, status_line
from redthread.events import Event, SceneChecked, ScenePlanned, ScenesRead, SceneStarted, Working
from redthread.monitor import Monitor
from redthread.phrasing import duration

#: Work shows itself after the first of these many seconds, and a silent log again after the second.
PATIENCE, SILENCE = 2.0, 10.0
BAR = 24


class Progress:
    def __init__(self, on_terminal: bool, began: float) -> None:
        self._on_terminal, self._began = on_terminal, began
        self._due = began + PATIENCE
        self._doing = ""
        self._share: float | None = None

    def take(self, event: Event) -> None:
        match event:
            # These two come by the hundred in a second, so only a tick shows them.
            case Working():
                self._doing, self._share = str(event), None
            case SceneChecked(scene=done, total=total):
                self._doing, self._share = str(event), done / total
            case ScenesRead(done=done, total=total):
                self._log_step(event, str(event), done / total)
            case ScenePlanned(scene=done, total=total):
                self._log_step(event, f"planned scene {done}/{total}", done / total)
            case SceneStarted():
                self._log_step(event, str(event).partition(": ")[2], event.done)
            case _:
                log(str(event))

    def _log_step(self, event: Event, doing: str, share: float) -> None:
        """The bar names the step too. A plain log has its line, and needs no more."""
        self._doing, self._share = doing if self._on_terminal else "", share
        log(str(event))

    def tick(self, now: float) -> None:
        if now < self._due:
            return
        if self._on_terminal:
            status_line.show(f"{self._bar(now)}  {duration(now - self._began)}  {self._doing}")
        elif self._doing:
            log(self._doing)
            self._due = now + SILENCE

    def _bar(self, now: float) -> str:
        if self._share is None:
            return f"[{('===').rjust(3 + int(now * 8) % (BAR - 2)):{BAR}}]"
        return f"[{'=' * round(BAR * self._share):{BAR}}] {self._share:.0%}"


_shown = [Progress(False, 0)]


def logging_monitor() -> Monitor:
    return Monitor(_shown[0].take)


@contextmanager
def progress_shown() -> Iterator[None]:
    """A thread does the showing, since one long step gives no event until it ends."""
    on_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    progress = _shown[0] = Progress(on_terminal, time.monotonic())
    done = threading.Event()

    def keep_ticking() -> None:
        while not done.wait(0.2):
            progress.tick(time.monotonic())

    (ticker := threading.Thread(target=keep_ticking, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
        status_line.clear()
