"""OpenAI's chat protocol, in the dialects of llama.cpp, vLLM, LM Studio and OpenRouter."""

from __future__ import annotations

import os
import re
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from typing import Any

from attrs import evolve, field, frozen

from redthread_core import (
    Capabilities,
    Connection,
    ContextError,
    Installed,
    ProviderError,
    Reply,
    Request,
    TransientError,
    Watcher,
)
from redthread_providers.failures import RejectedError, UnknownModelError, unknown_model
from redthread_providers.reasoning import ReasoningHabits
from redthread_providers.schemas import with_schema_in_prompt
from redthread_providers.transcript import Transcript
from redthread_providers.wire import Server

Frames = Generator[dict[str, Any], None, None]
DEFAULT_URL = "https://api.openai.com/v1"
_COMMON = {name: name for name in ("top_p", "presence_penalty", "frequency_penalty")}
_LOCAL = _COMMON | {name: name for name in ("top_k", "min_p", "repeat_penalty")}
_LLAMA_ONLY = (
    "repeat_last_n",
    "dry_multiplier",
    "dry_base",
    "dry_allowed_length",
    "dry_penalty_last_n",
    "xtc_probability",
    "xtc_threshold",
)
_NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}
_CONTEXT_KEYS = ("max_model_len", "context_length", "context_window", "max_context_length")
_ESSENTIAL = ("model", "messages", "stream")


@frozen
class Dialect:
    #: The server's name for each sampler setting that it has.
    samplers: Mapping[str, str]
    extras: Mapping[str, Any] = field(factory=dict)
    #: What to send with a prefill; None where the server cannot continue a reply.
    prefill: Mapping[str, Any] | None = None
    #: Sent once a model has been seen to reason. Any other model might reject it, or start to.
    less_reasoning: Mapping[str, Any] = field(factory=lambda: {"reasoning_effort": "low"})


GENERIC = Dialect(_COMMON)
LM_STUDIO = Dialect(_LOCAL)
OPENROUTER = Dialect(
    _COMMON,
    {"plugins": [{"id": "context-compression", "enabled": False}]},
    less_reasoning={"reasoning": {"effort": "low"}},
)
VLLM = Dialect(
    _LOCAL | {"repeat_penalty": "repetition_penalty"},
    _NO_THINKING,
    {"continue_final_message": True, "add_generation_prompt": False},
)
LLAMA_CPP = Dialect(
    _LOCAL | {name: name for name in _LLAMA_ONLY},
    # Running counts make the cost of an aborted stream exact.
    _NO_THINKING | {"timings_per_token": True},
    {},
)


class ChatModel:
    def __init__(
        self,
        name: str,
        server: Server,
        dialect: Dialect,
        context: int,
        slots: int = 1,
        identity: str = "",
        context_is_stated: bool = True,
    ) -> None:
        self.name = name
        self.server = server
        self.capabilities = Capabilities(
            context,
            schema=True,
            logprobs=True,
            prefill=dialect.prefill is not None,
            samplers=frozenset(dialect.samplers),
            slots=slots,
            identity=identity or server.url,
        )
        self._dialect = dialect
        self._habits = ReasoningHabits(context if context_is_stated else None)
        self._rejected: set[str] = set()

    def close(self) -> None:
        self.server.close()

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        transcript = Transcript(request, watch, self._habits)
        body = self._body(request, transcript.cap)
        try:
            reply = transcript.follow(self._stream(request, body), _take)
        except UnknownModelError as error:
            names = [model["id"] for model in _listing(self.server)]
            raise unknown_model(body["model"], self.server.name, names, str(error)) from None
        except ContextError:
            if self._habits.context or transcript.cap <= request.max_tokens:
                raise
            # The room for reasoning overflowed a context that the server had not stated.
            self._habits.context = self.capabilities.context
            return self.complete(request, watch)
        except RejectedError as error:
            if not (
                self._habits.heed_limit(str(error), transcript.cap) or self._adapt(str(error), body)
            ):
                raise
            if request.prefill and not self.capabilities.prefill:
                return Reply("", "refusal")  # the caller can now see that prefill is off
            return self.complete(request, watch)
        self.capabilities = self._habits.learn(request, transcript.cap, reply, self.capabilities)
        return reply

    def _stream(self, request: Request, body: dict[str, Any]) -> Frames:
        return self.server.stream("/chat/completions", body)

    def _body(self, request: Request, cap: int) -> dict[str, Any]:
        request = request if self.capabilities.schema else with_schema_in_prompt(request)
        system = [{"role": "system", "content": request.system}] if request.system else []
        cap_name = "max_completion_tokens" if "max_tokens" in self._rejected else "max_tokens"
        names = self._dialect.samplers
        body: dict[str, Any] = {
            "model": self.name.partition(":")[2],
            "messages": system + request.messages(),
            "stream": True,
            "stream_options": {"include_usage": True},
            cap_name: cap,
            "temperature": request.temperature,
            **{names[name]: value for name, value in request.sampler.items() if name in names},
            **self._dialect.extras,
            **(self._dialect.less_reasoning if self._habits.room else {}),
            **((self._dialect.prefill or {}) if request.prefill else {}),
        }
        if request.names and "dry_multiplier" in body:
            body["dry_sequence_breakers"] = _sequence_breakers(request.names)
        if request.seed is not None:
            body["seed"] = request.seed
        if request.schema:
            schema = {"name": "answer", "schema": request.schema, "strict": True}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if request.logprobs and self.capabilities.logprobs:
            body |= {"logprobs": True, "top_logprobs": request.logprobs}
        return {name: value for name, value in body.items() if name not in self._rejected}

    def _adapt(self, complaint: str, body: dict[str, Any]) -> bool:
        """Stop sending whatever the server objects to. False if there is nothing to drop."""
        if "prefill" in complaint.lower() and self.capabilities.prefill:
            self.capabilities = evolve(self.capabilities, prefill=False)
            return True
        if any(word in complaint for word in ("json_schema", "grammar", "structured output")):
            complaint += " response_format"
        optional = (name for name in body if name not in (*_ESSENTIAL, "max_completion_tokens"))
        named = [name for name in optional if re.search(rf"(?i)\b{name}\b", complaint)]
        if "logprobs" in named or "top_logprobs" in named:
            named = ["logprobs", "top_logprobs"]
        if not named and re.search("(?i)reason|think", complaint):
            named = [name for name in self._dialect.less_reasoning if name in body]
        self._rejected.update(named)
        self.capabilities = evolve(
            self.capabilities,
            schema="response_format" not in self._rejected,
            logprobs=self.capabilities.logprobs and "logprobs" not in self._rejected,
        )
        return bool(named)


def _sequence_breakers(names: Sequence[str]) -> list[str]:
    """DRY takes a name of three tokens for a repeat, and misspells it, unless each part breaks."""
    words = {word for name in names for word in name.split()}
    beginnings = {word[:end] for word in words for end in range(3, len(word) + 1)}
    return ["\n", ":", '"', "*", *sorted(beginnings)]


def _take(transcript: Transcript, frame: dict[str, Any]) -> None:
    if timings := frame.get("timings"):
        transcript.cached_tokens = timings.get("cache_n", 0)
        transcript.prompt_tokens = timings.get("prompt_n", 0) + transcript.cached_tokens
        transcript.output_tokens = timings.get("predicted_n", 0)
    if usage := frame.get("usage"):
        _take_usage(transcript, usage)
    if frame.get("done") and transcript.finish is None:
        transcript.finish = "stop"
    for choice in (frame.get("choices") or [])[:1]:
        delta = choice.get("delta") or choice.get("message") or {"content": choice.get("text")}
        transcript.add_reasoning(delta.get("reasoning_content") or delta.get("reasoning"))
        # OpenRouter passes on summaries, or encrypted blocks, of what is billed in full.
        transcript.hides_reasoning |= bool(delta.get("reasoning_details"))
        transcript.note_logprobs((choice.get("logprobs") or {}).get("content"))
        _take_content(transcript, delta.get("content"))
        reason = choice.get("finish_reason")
        if delta.get("refusal") or reason == "content_filter":
            transcript.finish = "refusal"
        elif reason == "error":
            raise TransientError("the server ended the stream with an error.")
        elif reason and transcript.finish is None:
            transcript.finish = "length" if reason == "length" else "stop"


def _take_usage(transcript: Transcript, usage: dict[str, Any]) -> None:
    read, written = (usage.get(f"{side}_tokens_details") or {} for side in ("prompt", "completion"))
    transcript.prompt_tokens = usage.get("prompt_tokens") or 0
    transcript.cached_tokens = read.get("cached_tokens") or transcript.cached_tokens
    transcript.cache_write_tokens = read.get("cache_write_tokens") or 0
    completion = usage.get("completion_tokens") or 0
    # Some servers count reasoning in the total alone.
    beside = max(0, (usage.get("total_tokens") or 0) - transcript.prompt_tokens - completion)
    transcript.output_tokens = completion + beside
    transcript.reasoning_tokens = written.get("reasoning_tokens") or beside


def _take_content(transcript: Transcript, content: object) -> None:
    """Content is a string or, from some servers, a list of typed parts."""
    if not isinstance(content, list):
        transcript.add(content)
        return
    for part in content:
        if isinstance(part, dict) and part.get("type") in ("thinking", "reasoning"):
            thought = part.get("thinking") or part.get("text")
            for piece in thought if isinstance(thought, list) else [{"text": thought}]:
                transcript.add_reasoning(piece.get("text"))
        else:
            transcript.add(part.get("text") if isinstance(part, dict) else part)


def _server(connection: Connection) -> Server:
    url = connection.url or os.environ.get("OPENAI_BASE_URL") or DEFAULT_URL
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if url == DEFAULT_URL and not key:
        raise ProviderError("set OPENAI_API_KEY, or set OPENAI_BASE_URL to a local server.")
    headers = {"authorization": f"Bearer {key}"} if key else {}
    return Server(url, connection.stall, headers, key, "OPENAI_API_KEY")


def _listing(server: Server) -> list[dict[str, Any]]:
    listed = server.optional("/models").get("data")
    models = listed if isinstance(listed, list) else []
    return [model for model in models if isinstance(model, dict) and "id" in model]


def connect(connection: Connection) -> ChatModel:
    server, wanted = _server(connection), connection.name
    listed = _listing(server)
    name, root = f"openai:{wanted}", server.url.removesuffix("/v1")
    if any(model.get("owned_by") == "llamacpp" for model in listed):
        if len(listed) == 1 and listed[0]["id"] != wanted:
            connection.notify(f"{server.name} serves one model, {listed[0]['id']}, by any name")
        properties = server.optional(f"{root}/props")
        context = properties.get("default_generation_settings", {}).get("n_ctx")
        slots = properties.get("total_slots", 1)
        return ChatModel(
            name,
            server,
            LLAMA_CPP,
            context or connection.context,
            slots,
            f"{server.url} {listed[0]['id']}",
        )
    spellings = (wanted, f"{wanted}:latest", f"models/{wanted}", wanted.rpartition(":")[0])
    entry = next((model for model in listed if model["id"] in spellings), {})
    if listed and not entry:  # a deployment or an alias may answer all the same
        connection.notify(f"{server.name} does not list {wanted}; asking for it as it is named")
    stated = next(filter(None, map(entry.get, _CONTEXT_KEYS)), None)
    dialect, slots = GENERIC, 4 if server.url == DEFAULT_URL else 1
    if entry.get("owned_by") == "vllm":
        dialect, slots = VLLM, 4
    elif "openrouter" in server.name:
        dialect, slots = OPENROUTER, 4
    elif entry.get("owned_by") == "organization_owner":
        dialect, stated = LM_STUDIO, _loaded_context(server, root, wanted) or stated
    # A hosted model has far more than we ask for. A local one may cut a long prompt in silence.
    assumed = max(connection.context, connection.most_context * server.url.startswith("https:"))
    return ChatModel(
        name, server, dialect, stated or assumed, slots, context_is_stated=bool(stated)
    )


def _loaded_context(server: Server, root: str, name: str) -> int | None:
    """LM Studio loads a model with less context than it was trained for."""
    for model in server.optional(f"{root}/api/v1/models").get("models", []):
        for instance in model.get("loaded_instances", []) if model.get("key") == name else []:
            return int(instance.get("config", {}).get("context_length", 0)) or None
    return None


def installed(connection: Connection) -> Sequence[Installed]:
    return [
        Installed(model["id"], embedding_only="embed" in model["id"])
        for model in _listing(_server(connection))
    ]


def embed(connection: Connection, texts: Sequence[str]) -> Sequence[Sequence[float]]:
    with closing(_server(connection)) as server:
        return embeddings(server, connection, texts)


def embeddings(
    server: Server, connection: Connection, texts: Sequence[str]
) -> list[Sequence[float]]:
    """A text at a time, since servers limit a batch in ways that they do not publish."""
    answers = (
        server.ask("/embeddings", {"model": connection.name, "input": text}, connection.stall)
        for text in texts
    )
    return [item.get("embedding") or () for answer in answers for item in answer.get("data") or ()]
