"""A server on loopback that speaks the providers' protocols, and misbehaves on request."""

from __future__ import annotations

import contextlib
import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from attrs import field, frozen

from redthread_core import Request
from trials import scripted


@frozen
class Response:
    #: Chunks are sent as they come, so a generator can stall. A dict is sent as JSON.
    body: Iterable[bytes] | dict[str, Any]
    status: int = 200
    headers: dict[str, str] = field(factory=dict)


@frozen
class Received:
    method: str
    path: str
    headers: dict[str, str]
    body: Any


Handler = Callable[[Received], Response | None]


def events(*frames: object) -> list[bytes]:
    encoded = (f if isinstance(f, str) else json.dumps(f, ensure_ascii=False) for f in frames)
    return [f"data: {frame}\n\n".encode() for frame in encoded]


def pieces(text: str) -> list[str]:
    return re.findall(r"\s*(?:\S+\s*){1,12}", text)


def delta(content: str = "", finish: str | None = None, **more: object) -> dict[str, Any]:
    return {"choices": [{"delta": {"content": content, **more}, "finish_reason": finish}]}


def openai_stream(text: str, finish: str = "stop") -> Response:
    usage = {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": len(text.split())}}
    return Response(events(*map(delta, pieces(text)), delta(finish=finish), usage, "[DONE]"))


def openai_logprobs(text: str) -> Response:
    frame = delta(text.split()[0], "length")
    frame["choices"][0]["logprobs"] = {"content": [{"token": text.split()[0], "logprob": -0.01}]}
    return Response(events(frame, "[DONE]"))


def ollama_lines(*frames: object) -> list[bytes]:
    return [json.dumps(frame).encode() + b"\n" for frame in frames]


def ollama_stream(text: str, body: dict[str, Any]) -> Response:
    counts = {
        "prompt_eval_count": len(json.dumps(body["messages"])) // 4,
        "eval_count": len(text.split()),
    }
    chunks = ({"message": {"content": piece}} for piece in pieces(text))
    return Response(ollama_lines(*chunks, {"done": True, "done_reason": "stop", **counts}))


def anthropic_stream(text: str) -> Response:
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 20, "cache_read_input_tokens": 70}
    chunks = ({"type": "content_block_delta", "delta": {"text": piece}} for piece in pieces(text))
    end = {
        "type": "message_delta",
        "delta": {"stop_reason": "end_turn"},
        "usage": {"output_tokens": 9},
    }
    start = {"type": "message_start", "message": {"usage": usage}}
    return Response(events(start, {"type": "ping"}, *chunks, end, {"type": "message_stop"}))


def _ollama_catalogue(received: Received) -> Response:
    sizes = {"novelist:latest": 5 << 30, "critic:latest": 3 << 30}
    if received.path == "/api/tags":
        return Response({"models": [{"name": name, "size": size} for name, size in sizes.items()]})
    if received.path == "/api/ps":
        return Response({"models": [{"name": "novelist:latest", "size": 100, "size_vram": 80}]})
    if (
        received.path == "/api/show"
        and received.body["model"].partition(":")[0] + ":latest" in sizes
    ):
        shape = {"block_count": 32, "attention.head_count": 8, "attention.key_length": 128}
        return Response({"model_info": {f"llama.{key}": value for key, value in shape.items()}})
    return Response({"error": "model not found"}, 404)


def _plain(content: Any) -> str:
    return content if isinstance(content, str) else str(content[0]["text"])


def as_request(body: dict[str, Any]) -> Request:
    turns = [_plain(turn["content"]) for turn in body["messages"] if turn["role"] != "system"]
    prefill = turns.pop() if len(turns) % 2 == 0 else ""
    return Request(
        "",
        turns[-1],
        0,
        system=next(
            (t["content"] for t in body["messages"] if t["role"] == "system"),
            _plain(body.get("system", "")),
        ),
        history=tuple(zip(turns[:-1:2], turns[1::2], strict=True)),
        prefill=prefill,
        seed=body.get("options", body).get("seed"),
        schema=body.get("format")
        or body.get("response_format", {}).get("json_schema", {}).get("schema")
        or body.get("output_config", {}).get("format", {}).get("schema"),
    )


class Loopback:
    """`handler` answers first; whatever it declines goes to the scripted novelist."""

    def __init__(self, handler: Handler = lambda received: None, port: int = 0) -> None:
        self.handler = handler
        self.script: Callable[[Request], str] = scripted.answer
        self.received: list[Received] = []
        self._server = ThreadingHTTPServer(("127.0.0.1", port), self._handler_class())
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def calls(self) -> list[Any]:
        """The body of each request for a completion."""
        return [r.body for r in self.received if isinstance(r.body, dict) and "messages" in r.body]

    def usual(self, received: Received) -> Response:
        if received.path == "/v1/chat/completions":
            if received.body.get("logprobs"):
                return openai_logprobs(self.script(as_request(received.body)))
            return openai_stream(self.script(as_request(received.body)))
        if received.path == "/v1/messages":
            return anthropic_stream(self.script(as_request(received.body)))
        if received.path == "/api/chat":
            return ollama_stream(self.script(as_request(received.body)), received.body)
        if received.path.startswith("/api/"):
            return _ollama_catalogue(received)
        if received.path == "/v1/models":
            return Response({"data": [{"id": "novelist"}, {"id": "critic"}]})
        return Response({"error": "no such path"}, 404)

    def _handler_class(self) -> type[BaseHTTPRequestHandler]:
        loopback = self

        class RequestHandler(BaseHTTPRequestHandler):
            def respond(self) -> None:
                content = self.rfile.read(int(self.headers.get("content-length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                with contextlib.suppress(ConnectionError, json.JSONDecodeError):
                    received = Received(
                        self.command, self.path, headers, json.loads(content or "null")
                    )
                    loopback.received.append(received)
                    response = loopback.handler(received) or loopback.usual(received)
                    self.send_response(response.status)
                    for name, value in response.headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    for chunk in _chunks(response) if self.command != "HEAD" else ():
                        self.wfile.write(chunk)

            do_GET = do_POST = do_HEAD = respond  # noqa: N815 - the names that http.server calls

            def log_message(self, format: str, *args: Any) -> None:
                pass

        return RequestHandler


def _chunks(response: Response) -> Iterator[bytes]:
    yield from (
        [json.dumps(response.body).encode()] if isinstance(response.body, dict) else response.body
    )
