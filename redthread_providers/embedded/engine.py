"""Start, watch and stop the child process."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from redthread_core import Connection, ProviderError, Reply, Request, TransientError, Watcher
from redthread_providers.context import cache_per_token, fitted_context
from redthread_providers.embedded import conversion_check, hardware, store
from redthread_providers.openai import LLAMA_CPP, ChatModel, Frames
from redthread_providers.wire import Server

LOAD_SECONDS = 600
LOGS_KEPT = 10
#: Threads that spin while they wait crawl beside any other busy program, and threads that sleep at
#: once cost a small model a third of its speed. So they spin briefly, where the runtime allows it.
BRIEF_WAITS = {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "1500"}


class EmbeddedModel(ChatModel):
    def __init__(self, name: str, path: Path, connection: Connection, for_embedding: bool) -> None:
        self._for_embedding = for_embedding
        self._path = path
        self._connection = connection
        shape = store.shape_of(path)
        self._context = fitted_context(
            connection,
            shape.get("context_length", 0),
            store.size_of(path),
            cache_per_token(shape),
            hardware.memory(),
        )
        server = self._start()
        context = server.ask(f"{server.name}/props")["default_generation_settings"]["n_ctx"]
        super().__init__(name, server, LLAMA_CPP, context, identity=f"{path} {path.stat().st_size}")
        self.conversion_problems = conversion_check.problems(path, server)
        for problem in self.conversion_problems:
            connection.notify(f"warning: {name} may be wrongly converted: {problem}")

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        if self.process.poll() is not None:
            self._connection.notify(f"the embedded engine stopped (see {self.log}); restarting it")
            self.close()
            self.server = self._start()
        return super().complete(request, watch)

    def _stream(self, request: Request, body: dict[str, Any]) -> Frames:
        """Asked to prefill, the server puts empty reasoning tags first, and so misses its cache."""
        if not request.prefill or request.schema:
            return super()._stream(request, body)
        asking = body | {"messages": body["messages"][:-1]}
        opening = self.server.ask(f"{self.server.name}/apply-template", asking)["prompt"]
        settings = {name: value for name, value in body.items() if name != "messages"}
        return self.server.stream("/completions", settings | {"prompt": opening + request.prefill})

    def close(self) -> None:
        super().close()
        self._stop()

    def _start(self) -> Server:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        key, self.log = secrets.token_urlsafe(24), _new_log(port)
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("serve.py"))],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                env=None if "OMP_WAIT_POLICY" in os.environ else {**BRIEF_WAITS, **os.environ},
                start_new_session=True,  # Ctrl-C is for the parent, which then stops us
            )
        threads = os.environ.get("REDTHREAD_THREADS", "")
        settings = {
            "path": str(self._path),
            "port": port,
            "key": key,
            "context": self._context,
            "embedding": self._for_embedding,
            "threads": int(threads) if threads.isdigit() else 0,
        }
        assert self.process.stdin is not None
        self.process.stdin.write(json.dumps(settings).encode() + b"\n")
        self.process.stdin.flush()
        headers = {"authorization": f"Bearer {key}"}
        server = Server(f"http://127.0.0.1:{port}/v1", self._connection.stall, headers, key)
        deadline = time.monotonic() + LOAD_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(TransientError):
                server.ask(f"{server.name}/health")
                return server
            time.sleep(0.05)
        self._stop()
        raise ProviderError(f"the embedded engine could not load {self._path}; see {self.log}.")

    def _stop(self) -> None:
        self.process.kill()
        self.process.communicate()


def _new_log(port: int) -> Path:
    folder = store.cache_folder() / "logs"
    folder.mkdir(parents=True, exist_ok=True)
    for old in sorted(folder.glob("engine-*.log"))[:-LOGS_KEPT]:
        with contextlib.suppress(OSError):
            old.unlink()
    return folder / f"engine-{time.strftime('%Y%m%d-%H%M%S')}-{port}.log"
