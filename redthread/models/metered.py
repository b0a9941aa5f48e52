"""A model whose calls are logged, retried, and replayed after a crash."""

from __future__ import annotations

import json
import threading
import time
from contextlib import nullcontext
from datetime import UTC, datetime
from functools import partial

from attrs import asdict

from redthread.models.budget import Budget
from redthread.models.call_log import Call, CallLog
from redthread.models.retrying import with_retries
from redthread.monitor import Cancelled, Monitor
from redthread_core import (
    Capabilities,
    ContextError,
    Model,
    ProviderError,
    Reply,
    Request,
    Watcher,
    estimate_tokens,
)
from redthread_core.text import content_hash


class MeteredModel:
    def __init__(
        self,
        model: Model,
        log: CallLog,
        monitor: Monitor,
        budget: Budget | None = None,
    ) -> None:
        self.inner = model
        self.log = log
        #: The id of the scene that calls are charged to.
        self.scene = ""
        #: Calls that reached the model, as against those answered from the log.
        self.live_calls = 0
        #: Set to break off the calls that other threads are making.
        self.stopping = threading.Event()
        self._monitor = monitor
        self._budget = budget
        self._proven = False

    @property
    def name(self) -> str:
        return self.inner.name

    @property
    def capabilities(self) -> Capabilities:
        return self.inner.capabilities

    def close(self) -> None:
        self.inner.close()

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        identity = content_hash(json.dumps([self.name, asdict(request)], sort_keys=True))[:32]
        if (finished := self.log.finished(identity)) is not None:
            return finished
        needed = request.estimated_tokens + request.max_tokens
        if needed > self.capabilities.context:
            raise ContextError(
                f"a {request.role} call needs about {needed} tokens, and {self.name} has "
                f"{self.capabilities.context}. Raise `context`, or plan shorter scenes."
            )
        attempt = partial(self._once, request, watch, identity)
        return with_retries(attempt, self._proven, self._monitor, self._require_wanted)

    def _once(self, request: Request, watch: Watcher | None, identity: str) -> Reply:
        self._require_wanted()
        most = request.max_tokens + self.capabilities.thinking_tokens
        budget = self._budget
        with budget.permit(self.name, request.estimated_tokens, most) if budget else nullcontext():
            return self._call(request, watch, identity)

    def _require_wanted(self) -> None:
        self._monitor.stop_if_cancelled()
        if self.stopping.is_set():
            raise ProviderError("it was stopped with the calls beside it.")

    def _call(self, request: Request, watch: Watcher | None, identity: str) -> Reply:
        began, seen = time.monotonic(), ""
        self.live_calls += 1

        def watching(so_far: str) -> bool:
            nonlocal seen
            seen = so_far
            self._require_wanted()
            return watch is None or watch(so_far)

        def record(reply: Reply, error: str = "") -> None:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            seconds = round(time.monotonic() - began, 3)
            self.log.add(
                Call(now, request.role, self.name, seconds, identity, reply, self.scene, error)
            )

        try:
            reply = self.inner.complete(request, watching)
        except (ProviderError, KeyboardInterrupt, Cancelled) as error:
            # A stream that broke off was still paid for.
            spent = (request.estimated_tokens, estimate_tokens(seen)) if seen else (0, 0)
            record(Reply(seen, "aborted", *spent, estimated=True), str(error) or "interrupted")
            raise
        self._proven = True
        record(reply)
        return reply
