"""A model whose calls are logged, retried, and replayed after a crash."""

from __future__ import annotations

import json
import threading
import time
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from functools import partial

from attrs import asdict, evolve

from redthread.models.budget import Budget, BudgetError
from redthread.models.call_log import Call, CallLog
from redthread.models.retrying import with_retries
from redthread.monitor import Cancelled, Monitor
from redthread.resources import prompt
from redthread_core import (
    ContextError,
    Model,
    ProviderError,
    Reply,
    Request,
    Skip,
    Watcher,
    estimate_tokens,
)
from redthread_core.model import WrappedModel
from redthread_core.text import content_hash

#: The role of the one short question that shows whether a model reasons, and its room to do so.
GREETING, GREETING_TOKENS = "greeting", 4096


class ReasoningError(ProviderError, Skip):
    """A model spent all its room on reasoning. A check that asked it is skipped."""


class MeteredModel(WrappedModel):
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
        #: Whether the model has answered a call of this command.
        self.proven = False
        self._greeting = threading.RLock()
        self._asking: dict[str, threading.Lock] = {}
        earlier = [call for call in log.calls if call.model == model.name]
        #: Whether it is known if the model reasons. A reply that is cut short need not show it.
        self._known = not any(call.reply.reasoning_tokens for call in earlier) and any(
            call.role == GREETING or (call.role, call.reply.finish) == ("draft", "stop")
            for call in earlier
            if not call.error
        )

    def close(self) -> None:
        self.inner.close()

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        identity = content_hash(json.dumps([self.name, asdict(request)], sort_keys=True))[:32]
        # Checks that run side by side may ask the same thing, and it is paid for once.
        with self._asking.setdefault(identity, threading.Lock()):
            return self.log.finished(identity) or self._ask(request, watch, identity)

    def _ask(self, request: Request, watch: Watcher | None, identity: str) -> Reply:
        needed = request.estimated_tokens + request.max_tokens
        if needed > self.capabilities.context:
            raise ContextError(
                f"a {request.role} call needs about {needed} tokens, and {self.name} has "
                f"{self.capabilities.context}. Raise `context`, or plan shorter scenes."
            )
        attempt = partial(self._once, request, watch, identity)
        while (
            reply := with_retries(attempt, self.proven, self._monitor, self._require_wanted)
        ) is None:
            room = self.capabilities.thinking_tokens
            self._monitor.notice(
                f"{self.name} reasons first; asking again with {room:,} more tokens"
            )
        return reply

    def _once(self, request: Request, watch: Watcher | None, identity: str) -> Reply | None:
        """None if reasoning spoilt the reply, and the provider now allows more room for it."""
        self._require_wanted()
        room, budget = self.capabilities.thinking_tokens, self._budget
        most = request.max_tokens + room
        with budget.permit(self.name, request.estimated_tokens, most) if budget else nullcontext():
            return self._call(request, watch, identity, room)

    def _require_wanted(self) -> None:
        self._monitor.stop_if_cancelled()
        if self.stopping.is_set():
            raise ProviderError("it was stopped with the calls beside it.")

    def _call(
        self, request: Request, watch: Watcher | None, identity: str, room: int
    ) -> Reply | None:
        began, ended, seen, waited = time.monotonic(), 0.0, "", 0.0
        self.live_calls += 1

        def watching(so_far: str) -> bool:
            nonlocal seen, waited
            if so_far and not seen:
                waited = round(time.monotonic() - began, 3)
            seen = so_far
            self._require_wanted()
            return watch is None or watch(so_far)

        def record(reply: Reply, error: str = "") -> None:
            now = datetime.now(UTC).isoformat(timespec="seconds")
            seconds = round((ended or time.monotonic()) - began, 3)
            call = Call(now, request.role, self.name, seconds, identity, reply, self.scene, error)
            self.log.add(evolve(call, waited=waited))

        reply = None
        try:
            reply, ended = self.inner.complete(request, watching), time.monotonic()
            self.proven, unsure = True, self._may_hide_reasoning(request, reply, room)
            if unsure:
                self._greet()
        except (ProviderError, KeyboardInterrupt, Cancelled) as error:
            record(reply or self._broken_off(request, seen), str(error) or "interrupted")
            raise
        more_room = self.capabilities.thinking_tokens > room
        if unsure and more_room:
            # It may be reasoning and not prose, or have cost its whole cap unseen.
            spent = max(reply.output_tokens, request.max_tokens * reply.estimated)
            record(evolve(reply, output_tokens=spent), "it may have been reasoning")
            return None
        empty = not reply.text.strip()
        starved = reply.finish == "length" and reply.reasoning_tokens > (0 if empty else room)
        if not (starved and (more_room or empty)):
            record(reply)
            return reply
        record(reply, "reasoning used up the cap")
        if not more_room:
            raise ReasoningError(
                f"{self.name} reasoned for {reply.reasoning_tokens:,} tokens and gave no answer. "
                "Lower its reasoning on the server, give it more context, or name another model."
            )
        return None

    def _may_hide_reasoning(self, request: Request, reply: Reply, room: int) -> bool:
        """Whether a reply ended before a closing tag, or a count of hidden tokens, could come."""
        if reply.finish == "stop" and not request.schema:
            self._known = True
        cut_short = reply.finish in ("length", "aborted") and reply.text and not request.logprobs
        unseen = not (self._known or room or reply.reasoning_tokens)
        return bool(cut_short and unseen and request.role != GREETING)

    def _greet(self) -> None:
        """Ask something short and hear it out. The provider learns from the reply."""
        with self._greeting:
            if self._known or self.capabilities.thinking_tokens:
                return
            cap = min(GREETING_TOKENS, self.capabilities.context // 2)
            request = Request(GREETING, prompt("greeting"), cap, key=str(len(self.log.calls)))
            with suppress(BudgetError, ReasoningError):
                self.complete(request)
            self._known = not self.capabilities.thinking_tokens

    def _broken_off(self, request: Request, seen: str) -> Reply:
        """A stream that broke off was still paid for, with whatever reasoning came before it."""
        if not seen:
            return Reply("", "aborted", estimated=True)
        earlier = (
            call.reply.reasoning_tokens for call in self.log.calls if call.model == self.name
        )
        output = estimate_tokens(seen) + max(earlier, default=0)
        return Reply(seen, "aborted", request.estimated_tokens, output, estimated=True)
