"""HTTP, server-sent events and newline-delimited JSON, as LLM servers really send them."""

from __future__ import annotations

import ipaddress
import json
import re
import time
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx

from redthread_core import InputError, ProviderError, TransientError, UnreachableError
from redthread_providers.failures import classify

#: Keep-alive pings may stand in for output for this many times the stall limit.
PINGS_ONLY = 4
LOOKUP_SECONDS = 10.0
MAX_FRAME_BYTES = 16 << 20


class Server:
    """One base address. Its key is kept out of every error."""

    def __init__(
        self,
        url: str,
        stall: float,
        headers: Mapping[str, str] | None = None,
        key: str = "",
        key_variable: str = "",
    ) -> None:
        try:
            address = httpx.URL(url.rstrip("/"))
        except httpx.InvalidURL as error:
            raise InputError(f"the server's address is not a URL: {error}") from None
        if address.scheme not in ("http", "https") or not address.host:
            raise InputError("the server's address must begin with http:// or https://")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{key_variable} holds characters that no key has; set it again.")
        self.url = str(address)
        self.name = f"{address.scheme}://{address.netloc.decode()}"
        self._stall = stall
        self._secrets = [secret for secret in (key, address.password) if secret]
        self._key_variable = key_variable
        local = _is_loopback(address.host)
        self._client = httpx.Client(
            headers=headers,
            # A system proxy cannot reach this machine's loopback, and should not see the text.
            trust_env=not local,
            # llama-server drops a connection after a stream, racing with its reuse.
            limits=httpx.Limits(max_keepalive_connections=0 if local else 8),
        )

    def close(self) -> None:
        self._client.close()

    def ask(self, path: str, body: object = None, seconds: float = LOOKUP_SECONDS) -> Any:
        """GET, or POST if there is a body, and return the JSON."""
        with self._open(path, body, seconds) as response:
            return self._decode(response.read(), response)

    def optional(self, path: str, body: object = None) -> dict[str, Any]:
        """An endpoint that not every server has."""
        try:
            answer = self.ask(path, body)
        except UnreachableError:
            raise
        except ProviderError:
            return {}
        return answer if isinstance(answer, dict) else {}

    def stream(self, path: str, body: object) -> Generator[dict[str, Any], None, None]:
        """POST and yield each JSON frame. `[DONE]` becomes `{"done": True}`."""
        with self._open(path, body, self._stall) as response:
            last_frame = time.monotonic()
            lines = _lines(response.iter_bytes())
            for line in lines:
                field, _, payload = line.partition(b":")
                if line.strip() == b"{":  # a whole reply, pretty-printed, and not a stream
                    payload = b"".join([line, *lines])
                elif line.startswith(b"{"):
                    payload = line
                elif field == b"error":
                    payload = b'{"error":' + payload + b"}"
                elif field != b"data":
                    payload = b""
                if payload.strip() == b"[DONE]":
                    yield {"done": True}
                    continue
                frame = self._decode(payload, response) if payload.strip() else {"type": "ping"}
                if not isinstance(frame, dict):
                    raise TransientError(f"{self.name} sent a frame that is not an object.")
                if frame.get("type") != "ping":
                    yield frame
                    last_frame = time.monotonic()
                elif time.monotonic() - last_frame > self._stall * PINGS_ONLY:
                    raise TransientError(f"{self.name} stalled: it sends nothing but keep-alives.")

    @contextmanager
    def _open(self, path: str, body: object, seconds: float) -> Iterator[httpx.Response]:
        url = path if "://" in path else self.url + path
        try:
            with self._client.stream(
                "GET" if body is None else "POST",
                url,
                content=None if body is None else json.dumps(body),
                headers={"content-type": "application/json"},
                timeout=httpx.Timeout(seconds, connect=min(seconds, 5.0)),
            ) as response:
                if response.status_code >= 300:
                    raise self._failure(response, _json_or_text(response.read()))
                yield response
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise UnreachableError(
                f"nothing answers at {self.name} ({error}). Start the server, or mend the address."
            ) from None
        except httpx.TimeoutException:
            raise TransientError(f"{self.name} stalled: nothing came for {seconds:g} s.") from None
        except httpx.HTTPError as error:
            raise TransientError(self._clean(f"{self.name} dropped the call: {error}")) from None

    def _decode(self, payload: bytes, response: httpx.Response) -> Any:
        frame = _json_or_text(payload)
        if isinstance(frame, str):
            raise TransientError(f"{self.name} sent broken JSON: {self._clean(frame)[:80]!r}")
        if isinstance(frame, dict) and frame.get("error"):
            raise self._failure(response, frame)
        return frame

    def _failure(self, response: httpx.Response, body: object) -> ProviderError:
        clean = _json_or_text(self._clean(json.dumps(body)).encode())
        return classify(
            self.name, response.status_code, clean, response.headers, self._key_variable
        )

    def _clean(self, message: str) -> str:
        for secret in self._secrets:
            message = message.replace(secret, "[key]")
        return message


def _json_or_text(payload: bytes) -> Any:
    text = payload.decode("utf-8", "replace")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Split on CR and LF only. Splitting decoded text would also break JSON at U+2028."""
    pending = b""
    for chunk in chunks:
        *lines, pending = re.split(rb"[\r\n]", pending + chunk)
        yield from filter(None, lines)
        if len(pending) > MAX_FRAME_BYTES:
            raise TransientError("the server sent a line that never ends.")
    if pending:
        yield pending


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
