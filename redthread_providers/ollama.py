"""Ollama's own protocol. Its OpenAI layer cannot set the context size, and truncates silently."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import closing
from typing import Any

from attrs import evolve

from redthread_core import (
    Capabilities,
    Connection,
    ContextError,
    Installed,
    Reply,
    Request,
    Watcher,
)
from redthread_providers.failures import RejectedError, UnknownModelError, unknown_model
from redthread_providers.transcript import THINKING_TOKENS, Transcript
from redthread_providers.wire import Server

SAMPLERS = frozenset(
    (
        "top_k",
        "top_p",
        "min_p",
        "repeat_penalty",
        "repeat_last_n",
        "presence_penalty",
        "frequency_penalty",
    )
)
#: Our estimate errs high, but a count under this share of it means that the prompt was cut.
SUSPICIOUSLY_FEW, WORTH_COMPARING = 0.4, 300


def address(host: str) -> str:
    """OLLAMA_HOST in any of the forms that Ollama itself takes."""
    host = host.strip().strip("\"'").rstrip("/") or "127.0.0.1"
    scheme, separator, rest = host.partition("://")
    authority, slash, path = (rest if separator else host).partition("/")
    if authority.count(":") > 1 and not authority.startswith("["):
        authority = f"[{authority}]"
    authority = re.sub(r"^(?:0\.0\.0\.0|(?=:))", "127.0.0.1", authority).replace("[::]", "[::1]")
    if not separator and not re.search(r":\d+$", authority):
        authority += ":11434"
    return f"{scheme if separator else 'http'}://{authority}{slash}{path}"


class OllamaModel:
    def __init__(
        self, connection: Connection, server: Server, shown: dict[str, Any], digest: str
    ) -> None:
        self.name = f"ollama:{connection.name}"
        self._server = server
        self._thinks = "thinking" in shown.get("capabilities", ())
        self._thinks_for_schemas = False
        # Early 0.30 releases leave cached tokens out of the prompt's count.
        self._counts_whole_prompt = not str(
            server.optional("/api/version").get("version")
        ).startswith("0.30.")
        trained = _info(shown, "context_length") or connection.context
        template = shown.get("template", "")
        self.capabilities = Capabilities(
            min(connection.context, trained),
            schema=True,
            logprobs=True,
            prefill=not self._thinks and ("$last" in template or ".Response" in template),
            samplers=SAMPLERS,
            identity=digest or server.url,
        )

    def close(self) -> None:
        self._server.close()

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        transcript = Transcript(request, watch)
        try:
            reply = transcript.follow(self._server.stream("/api/chat", self._body(request)), _take)
        except RejectedError as error:
            if "logprobs" not in str(error) or not (
                request.logprobs and self.capabilities.logprobs
            ):
                raise
            self.capabilities = evolve(self.capabilities, logprobs=False)
            return self.complete(request, watch)
        self._require_whole_prompt(request, transcript.prompt_tokens)
        # Some models ignore `format` unless they may think; the caller's retry then gets it.
        unformatted = request.schema and self._thinks and not reply.text.lstrip().startswith("{")
        self._thinks_for_schemas |= bool(unformatted)
        if transcript.lost_to_thinking or unformatted:
            self.capabilities = evolve(self.capabilities, thinking_tokens=THINKING_TOKENS)
        return reply

    def _body(self, request: Request) -> dict[str, Any]:
        system = [{"role": "system", "content": request.system}] if request.system else []
        options = {name: value for name, value in request.sampler.items() if name in SAMPLERS}
        body: dict[str, Any] = {
            "model": self.name.partition(":")[2],
            "messages": system + request.messages(),
            "stream": True,
            "truncate": False,
            "shift": False,
            "keep_alive": "30m",
            "options": {
                **options,
                **({} if request.seed is None else {"seed": request.seed}),
                "temperature": request.temperature,
                "num_ctx": self.capabilities.context,
                "num_predict": request.max_tokens + self.capabilities.thinking_tokens,
            },
        }
        if self._thinks:
            thinking = bool(request.schema) and self._thinks_for_schemas
            body["think"] = "low" if "gpt-oss" in self.name else thinking
        if request.schema:
            body["format"] = request.schema
        if request.logprobs and self.capabilities.logprobs:
            body |= {"logprobs": True, "top_logprobs": request.logprobs}
        return body

    def _require_whole_prompt(self, request: Request, counted: int) -> None:
        # Other scripts take fewer tokens for each byte, so judge by the ASCII alone.
        sent = " ".join([request.system, *(turn["content"] for turn in request.messages())])
        expected = len(sent.encode("ascii", "ignore")) / 3.5
        if (
            self._counts_whole_prompt
            and expected > WORTH_COMPARING
            and 0 < counted < expected * SUSPICIOUSLY_FEW
        ):
            raise ContextError(
                f"Ollama truncated the prompt: it read {counted} tokens of about {expected:.0f}. "
                "Upgrade Ollama, or lower `context` to what the model really has."
            )


def _take(transcript: Transcript, frame: dict[str, Any]) -> None:
    message = frame.get("message") or {}
    transcript.reasoning += message.get("thinking") or ""
    transcript.note_logprobs(frame.get("logprobs"))
    transcript.add(message.get("content"))
    if frame.get("done") and transcript.finish is None:
        transcript.finish = "length" if frame.get("done_reason") == "length" else "stop"
        transcript.prompt_tokens = frame.get("prompt_eval_count", 0)
        transcript.output_tokens = frame.get("eval_count", 0)
        transcript.cached_tokens = frame.get("prompt_eval_cached_count", 0)


def _server(connection: Connection) -> Server:
    return Server(address(connection.url or os.environ.get("OLLAMA_HOST", "")), connection.stall)


def _info(shown: dict[str, Any], suffix: str) -> int:
    values = (
        value
        for key, value in (shown.get("model_info") or {}).items()
        if key.partition(".")[2] == suffix
    )
    value = next(values, 0)
    return max(value) if isinstance(value, list) and value else int(value or 0)


def connect(connection: Connection) -> OllamaModel:
    server, wanted = _server(connection), connection.name
    tags = {tag["name"]: tag for tag in server.optional("/api/tags").get("models") or ()}
    spellings = (wanted.lower(), f"{wanted.lower()}:latest")
    tag: dict[str, Any] = next((tag for name, tag in tags.items() if name.lower() in spellings), {})
    try:
        shown = server.ask("/api/show", {"model": wanted})
    except UnknownModelError:
        if not tag:
            raise unknown_model(
                wanted, "Ollama", list(tags), f"Or run `ollama pull {wanted}`."
            ) from None
        shown = {}
    return OllamaModel(connection, server, shown, tag.get("digest", ""))


def installed(connection: Connection) -> Sequence[Installed]:
    server = _server(connection)
    loaded = {model["name"]: model for model in server.optional("/api/ps").get("models") or ()}
    found = []
    for tag in server.ask("/api/tags").get("models") or ():
        shown, running = (
            server.optional("/api/show", {"model": tag["name"]}),
            loaded.get(tag["name"], {}),
        )
        heads = _info(shown, "attention.head_count")
        width = _info(shown, "attention.key_length") or _info(shown, "embedding_length") // max(
            1, heads
        )
        shared_heads = _info(shown, "attention.head_count_kv") or heads
        abilities = shown.get("capabilities", ["completion"])
        found.append(
            Installed(
                tag["name"],
                tag.get("size"),
                # Keys and values, two bytes each, in every layer.
                4 * _info(shown, "block_count") * shared_heads * width or None,
                embedding_only="completion" not in abilities,
                on_gpu=running.get("size_vram", 0) / running["size"]
                if running.get("size")
                else None,
                context=running.get("context_length"),
            )
        )
    return found


def embed(connection: Connection, texts: Sequence[str]) -> Sequence[Sequence[float]]:
    with closing(_server(connection)) as server:
        return list(
            server.ask(
                "/api/embed", {"model": connection.name, "input": texts}, connection.stall
            ).get("embeddings")
            or ()
        )
