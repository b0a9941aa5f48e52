"""Watching an operation, and cancelling it."""

from __future__ import annotations

import threading
from collections.abc import Callable

from redthread.events import Event, Notice


class Cancelled(BaseException):
    """The operation stopped because it was asked to. Call it again to resume.

    Like KeyboardInterrupt it is no `Exception`, so that no plugin or provider can swallow it.
    """


class Monitor:
    """Pass one to an operation. `on_event` may be called from any thread."""

    def __init__(self, on_event: Callable[[Event], object] | None = None) -> None:
        self._on_event = on_event
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        """Stop at the next token or scene. Any thread may call this, and it cannot be undone."""
        self._cancelled.set()

    def emit(self, event: Event) -> None:
        if self._on_event:
            self._on_event(event)

    def notice(self, message: str) -> None:
        self.emit(Notice(message))

    def stop_if_cancelled(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled
