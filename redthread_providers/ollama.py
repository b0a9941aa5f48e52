"""Ollama's own protocol. Its OpenAI layer cannot set the context size, and truncates silently."""

from __future__ import annotations

import os
import re
import sys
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
from redthread_providers.context import cache_per_token, fitted_context
from redthread_providers.failures import RejectedError, UnknownModelError, unknown_model
from redthread_providers.reasoning import FIRST_ROOM, ReasoningHabits
from redthread_providers.schemas import with_schema_in_prompt
from redthread_providers.transcript import Transcript
from redthread_providers.wire import Server

CLOUD = "https://ollama.com"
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
    host = CLOUD if host.lower() == "ollama.com" else host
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
        self, connection: Connection, server: Server, shown: dict[str, Any], tag: dict[str, Any]
    ) -> None:
        self.name = f"ollama:{connection.name}"
        self._server = server
        self._thinks = "thinking" in shown.get("capabilities", ())
        self._thinks_for_schemas = False
        # It cannot be switched off, and obeys only a level.
        self._takes_levels = "gptoss" in f"{self.name} {shown.get('details')}".replace("-", "")
        # Early 0.30 releases leave cached tokens out of the prompt's count.
        self._counts_whole_prompt = not str(
            server.optional("/api/version").get("version")
        ).startswith("0.30.")
        shape, remote = _shape(shown), _is_remote(server, tag)
        context = fitted_context(
            connection,
            shape.get("context_length", 0),
            0 if remote else tag.get("size") or 0,
            cache_per_token(shape),
            sys.maxsize if remote else connection.memory,
        )
        self._habits = ReasoningHabits(context)
        template = shown.get("template", "")
        self.capabilities = Capabilities(
            context,
            schema=not remote,
            logprobs=True,
            prefill=not self._thinks and ("$last" in template or ".Response" in template),
            samplers=SAMPLERS,
            identity=tag.get("digest") or server.url,
        )

    def close(self) -> None:
        self._server.close()

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        transcript = Transcript(request, watch, self._habits)
        body = self._body(request, transcript.cap)
        try:
            reply = transcript.follow(self._server.stream("/api/chat", body), _take)
        except RejectedError as error:
            if "logprobs" not in str(error).lower() or not (
                request.logprobs and self.capabilities.logprobs
            ):
                raise
            self.capabilities = evolve(self.capabilities, logprobs=False)
            return self.complete(request, watch)
        self._require_whole_prompt(request, transcript.prompt_tokens)
        # Some models ignore `format` unless they may think; the caller's retry then gets it.
        unformatted = request.schema and self._thinks and not reply.text.lstrip().startswith("{")
        if unformatted and self.capabilities.schema and not self._thinks_for_schemas:
            self._thinks_for_schemas, self._habits.room = True, max(FIRST_ROOM, self._habits.room)
            self.capabilities = evolve(self.capabilities, thinking_tokens=self._habits.room)
        self.capabilities = self._habits.learn(request, transcript.cap, reply, self.capabilities)
        return reply

    def _body(self, request: Request, cap: int) -> dict[str, Any]:
        request = request if self.capabilities.schema else with_schema_in_prompt(request)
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
                "num_predict": cap,
            },
        }
        if self._thinks:
            # If a model thinks although told not to, only `think` has Ollama file it apart.
            thinking = self._thinks_for_schemas if request.schema else self._habits.unopened
            body["think"] = "low" if self._takes_levels else thinking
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
    transcript.add_reasoning(message.get("thinking"))
    transcript.note_logprobs(frame.get("logprobs"))
    transcript.add(message.get("content"))
    if frame.get("done") and transcript.finish is None:
        transcript.finish = "length" if frame.get("done_reason") == "length" else "stop"
        transcript.prompt_tokens = frame.get("prompt_eval_count", 0)
        transcript.output_tokens = frame.get("eval_count", 0)
        transcript.cached_tokens = frame.get("prompt_eval_cached_count", 0)


def _server(connection: Connection) -> Server:
    url = address(connection.url or os.environ.get("OLLAMA_HOST", ""))
    key = os.environ.get("OLLAMA_API_KEY", "").strip()
    headers = {"authorization": f"Bearer {key}"} if key else {}
    return Server(url, connection.stall, headers, key, "OLLAMA_API_KEY")


def _shape(shown: dict[str, Any]) -> dict[str, int]:
    """The model's dimensions, under GGUF's names. One that varies by layer is given at its most."""
    info = {key.partition(".")[2]: value for key, value in (shown.get("model_info") or {}).items()}
    largest = {key: max(v) if isinstance(v, list) and v else v for key, v in info.items()}
    return {key: value for key, value in largest.items() if isinstance(value, int)}


def _is_remote(server: Server, tag: dict[str, Any]) -> bool:
    cloud_tag = "cloud" in str(tag.get("name")).rpartition(":")[2]
    return server.name == CLOUD or cloud_tag or bool(tag.get("remote_host"))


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
    return OllamaModel(connection, server, shown, tag)


def installed(connection: Connection) -> Sequence[Installed]:
    server = _server(connection)
    loaded = {model["name"]: model for model in server.optional("/api/ps").get("models") or ()}
    found = []
    for tag in server.ask("/api/tags").get("models") or ():
        shown = server.optional("/api/show", {"model": tag["name"]})
        running = loaded.get(tag["name"], {})
        shape = _shape(shown)
        abilities = shown.get("capabilities", ["completion"])
        found.append(
            Installed(
                tag["name"],
                tag.get("size"),
                cache_per_token(shape) or None,
                embedding_only="completion" not in abilities,
                on_gpu=running.get("size_vram", 0) / running["size"]
                if running.get("size")
                else None,
                context=running.get("context_length"),
                remote=_is_remote(server, tag),
                parameters=shape.get("parameter_count"),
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
