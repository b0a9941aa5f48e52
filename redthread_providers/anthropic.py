"""Anthropic's Messages API, with prompt caching."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from redthread_core import Capabilities, Connection, ProviderError, Reply, Request, Watcher
from redthread_providers.failures import RejectedError, UnknownModelError, unknown_model
from redthread_providers.transcript import THINKING_TOKENS, Transcript
from redthread_providers.wire import Server

DEFAULT_URL = "https://api.anthropic.com"
CONTEXT = 200_000
#: Refused in a schema. They are checked here instead.
_UNSUPPORTED = ("maxLength", "minLength", "maxItems", "minItems", "minimum", "maximum", "pattern")
_CUT_OFF = ("max_tokens", "model_context_window_exceeded")


class AnthropicModel:
    def __init__(self, name: str, server: Server) -> None:
        self.name = f"anthropic:{name}"
        self.capabilities = Capabilities(CONTEXT, schema=True, slots=4, identity=server.url)
        self._server = server
        self._rejected: set[str] = set()

    def close(self) -> None:
        self._server.close()

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        body, transcript = self._body(request), Transcript(request, watch)
        try:
            reply = transcript.follow(self._server.stream("/v1/messages", body), _take)
        except UnknownModelError as error:
            names = [model["id"] for model in self._server.optional("/v1/models").get("data", ())]
            raise unknown_model(body["model"], self._server.name, names, str(error)) from None
        except RejectedError as error:
            complaint = str(error).replace("output format", "output_config")
            named = [
                name
                for name in ("temperature", "output_config")
                if name in body and name in complaint
            ]
            if not named:
                raise
            self._rejected.update(named)
            return self.complete(request, watch)
        if transcript.lost_to_thinking:
            self.capabilities = evolve(self.capabilities, thinking_tokens=THINKING_TOKENS)
        return reply

    def _body(self, request: Request) -> dict[str, Any]:
        messages: list[dict[str, Any]] = [*request.messages()]
        if request.history:
            messages[-2] = {**messages[-2], "content": _cached(messages[-2]["content"])}
        body: dict[str, Any] = {
            "model": self.name.partition(":")[2],
            "messages": messages,
            "stream": True,
            "max_tokens": request.max_tokens + self.capabilities.thinking_tokens,
            "temperature": min(1.0, request.temperature),
        }
        if request.system:
            body["system"] = _cached(request.system)
        if request.schema:
            body["output_config"] = {
                "format": {"type": "json_schema", "schema": _supported(request.schema)}
            }
        return {name: value for name, value in body.items() if name not in self._rejected}


def _cached(text: str) -> list[dict[str, Any]]:
    return [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]


def _supported(schema: Mapping[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in schema.items() if key not in _UNSUPPORTED}
    if "items" in kept:
        kept["items"] = _supported(kept["items"])
    if "properties" in kept:
        kept["properties"] = {name: _supported(part) for name, part in kept["properties"].items()}
    return kept


def _take(transcript: Transcript, frame: dict[str, Any]) -> None:
    usage = frame.get("usage") or frame.get("message", {}).get("usage") or {}
    if usage.get("input_tokens") is not None:
        transcript.cached_tokens = usage.get("cache_read_input_tokens") or 0
        written = usage.get("cache_creation_input_tokens") or 0
        transcript.prompt_tokens = usage["input_tokens"] + written + transcript.cached_tokens
    if frame.get("content_block", {}).get("type") == "thinking":
        transcript.reasoning += " "  # some models think without showing it
    change = frame.get("delta") or {}
    transcript.reasoning += change.get("thinking", "")
    transcript.add(change.get("text"))
    if reason := change.get("stop_reason"):
        transcript.output_tokens = usage.get("output_tokens", 0)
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
    return AnthropicModel(connection.name, server)
