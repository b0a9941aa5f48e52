"""Anthropic's Messages API, with prompt caching."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from redthread_core import Capabilities, Connection, ProviderError, Reply, Request, Watcher
from redthread_providers.failures import RejectedError, UnknownModelError, unknown_model
from redthread_providers.reasoning import ReasoningHabits
from redthread_providers.schemas import described, with_schema_in_prompt
from redthread_providers.transcript import Transcript
from redthread_providers.wire import Server

DEFAULT_URL = "https://api.anthropic.com"
#: Where the Models API does not say.
CONTEXT = 200_000
#: Refused in a schema. They are checked here instead.
_UNSUPPORTED = ("maxLength", "minLength", "maxItems", "minItems", "minimum", "maximum", "pattern")
#: What may be left out of a request, and the words by which the server objects to it.
_OPTIONAL = {
    "temperature": "temperature",
    "thinking": "thinking",
    "effort": "effort",
    "format": "output.format|output_config",
}
_CUT_OFF = ("max_tokens", "model_context_window_exceeded")


class AnthropicModel:
    def __init__(self, name: str, server: Server, info: Mapping[str, Any]) -> None:
        """`info` is what the Models API says of it, if anything."""
        self.name = f"anthropic:{name}"
        context = info.get("max_input_tokens") or CONTEXT
        self.capabilities = Capabilities(context, schema=True, slots=4, identity=server.url)
        self._server = server
        self._habits = ReasoningHabits(context, info.get("max_tokens"))
        self._rejected: set[str] = set()

    def close(self) -> None:
        self._server.close()

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        transcript = Transcript(request, watch, self._habits)
        body = self._body(request, transcript.cap)
        try:
            reply = transcript.follow(self._server.stream("/v1/messages", body), _take)
        except UnknownModelError as error:
            names = [model["id"] for model in self._server.optional("/v1/models").get("data", ())]
            raise unknown_model(body["model"], self._server.name, names, str(error)) from None
        except RejectedError as error:
            if not (
                self._habits.heed_limit(str(error), transcript.cap) or self._adapt(str(error), body)
            ):
                raise
            return self.complete(request, watch)
        self.capabilities = self._habits.learn(request, transcript.cap, reply, self.capabilities)
        return reply

    def _adapt(self, complaint: str, body: Mapping[str, Any]) -> bool:
        """Stop sending the one thing that the server objects to. False if there is none."""
        sent = {*body, *body.get("output_config", ())}
        for name, words in _OPTIONAL.items():
            if name in sent and re.search(words, complaint):
                self._rejected.add(name)
                return True
        return False

    def _body(self, request: Request, cap: int) -> dict[str, Any]:
        if "format" in self._rejected:
            request = with_schema_in_prompt(request)
        messages: list[dict[str, Any]] = [*request.messages()]
        if request.history:
            messages[-2] = {**messages[-2], "content": _cached(messages[-2]["content"])}
        output: dict[str, Any] = {}
        if request.schema:
            output["format"] = {
                "type": "json_schema",
                "schema": described(request.schema, _UNSUPPORTED),
            }
        if "thinking" in self._rejected or self._habits.room:  # it thinks whatever we say
            output["effort"] = "low"
        body: dict[str, Any] = {
            "model": self.name.partition(":")[2],
            "messages": messages,
            "stream": True,
            "max_tokens": cap,
            "temperature": min(1.0, request.temperature),
            "thinking": {"type": "disabled"},
        }
        if request.system:
            body["system"] = _cached(request.system)
        if output := {name: value for name, value in output.items() if name not in self._rejected}:
            body["output_config"] = output
        return {name: value for name, value in body.items() if name not in self._rejected}


def _cached(text: str) -> list[dict[str, Any]]:
    return [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]


def _take(transcript: Transcript, frame: dict[str, Any]) -> None:
    usage = frame.get("usage") or frame.get("message", {}).get("usage") or {}
    if usage.get("input_tokens") is not None:
        read = transcript.cached_tokens = usage.get("cache_read_input_tokens") or 0
        written = transcript.cache_write_tokens = usage.get("cache_creation_input_tokens") or 0
        transcript.prompt_tokens = usage["input_tokens"] + written + read
    # What is shown of the thinking is a summary, or nothing, and all of it is billed.
    if frame.get("content_block", {}).get("type") in ("thinking", "redacted_thinking"):
        transcript.hides_reasoning = True
    change = frame.get("delta") or {}
    transcript.add_reasoning(change.get("thinking"))
    transcript.add(change.get("text"))
    if reason := change.get("stop_reason"):
        transcript.output_tokens = usage.get("output_tokens", 0)
        transcript.reasoning_tokens = (usage.get("output_tokens_details") or {}).get(
            "thinking_tokens", 0
        )
        transcript.finish = (
            "refusal" if reason == "refusal" else "length" if reason in _CUT_OFF else "stop"
        )


def connect(connection: Connection) -> AnthropicModel:
    url = (connection.url or os.environ.get("ANTHROPIC_BASE_URL") or DEFAULT_URL).rstrip("/")
    key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
    if not key and url == DEFAULT_URL:
        raise ProviderError("set ANTHROPIC_API_KEY to use an anthropic: model.")
    headers = {"anthropic-version": "2023-06-01", **({"x-api-key": key} if key else {})}
    server = Server(url.removesuffix("/v1"), connection.stall, headers, key, "ANTHROPIC_API_KEY")
    info = server.optional(f"/v1/models/{quote(connection.name, safe='')}")
    return AnthropicModel(connection.name, server, info)
