"""calls.jsonl: every call with its cost and its reply, so that none is paid for twice."""

from __future__ import annotations

import json
import os
import threading
from pathlib import Path

from attrs import frozen

from redthread_core import Reply
from redthread_core.records import from_data, to_data
from redthread_core.storage import cannot_write

#: The role of calls made by `plan`, which `status` counts apart.
PLANNING = "plan"
REPLANNING, EXAM = "replan", "exam"


@frozen
class Call:
    at: str
    role: str
    model: str
    seconds: float
    #: A hash of the model and the whole request.
    request: str
    reply: Reply
    #: The id of the scene being worked on.
    scene: str = ""
    error: str = ""
    #: The part of `seconds` before the first word came, which a server spends on the prompt.
    waited: float = 0.0


class CallLog:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path
        self.calls: list[Call] = []
        self._replies: dict[str, Reply] = {}
        self._lock = threading.Lock()
        content = path.read_bytes() if path and path.exists() else b""
        self._torn = content[-1:] not in (b"", b"\n")
        for line in content.splitlines():
            try:
                self._remember(from_data(json.loads(line), Call))
            except Exception:  # a line torn by a crash; that one call will be made again
                continue

    @classmethod
    def of_run(cls, folder: Path) -> CallLog:
        return cls(folder / "calls.jsonl")

    def finished(self, request: str) -> Reply | None:
        return self._replies.get(request)

    def add(self, call: Call) -> None:
        with self._lock:
            if self.path:
                self._append(self.path, json.dumps(to_data(call)))
            self._remember(call)

    def _remember(self, call: Call) -> None:
        self.calls.append(call)
        # An empty reply may be the server's fault, so it is asked for again.
        if not call.error and (call.reply.text or call.reply.logprobs):
            self._replies[call.request] = call.reply

    def _append(self, path: Path, line: str) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                file.write(b"\n" * self._torn + line.encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            self._torn = True
            raise cannot_write(path, error) from error
        self._torn = False
