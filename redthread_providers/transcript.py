"""Gather a streamed reply, keeping reasoning and the echoed prefill out of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any, Literal

from redthread_core import Reply, Request, TransientError, Watcher, estimate_tokens
from redthread_providers.failures import FilteredError

_TAG = r"(?:think|thinking|thought|reasoning)"
_REASONING = re.compile(
    rf"<{_TAG}>.*?(?:</{_TAG}>\s*|\Z)|\[THINK\].*?(?:\[/THINK\]\s*|\Z)", re.DOTALL
)
_UNOPENED_REASONING = re.compile(
    rf"\A.*(?:</{_TAG}>|<\|channel\|>final<\|message\|>)\s*", re.DOTALL
)
#: What to add to the cap of a model that turns out to think before it answers.
THINKING_TOKENS = 4096


def strip_reasoning(text: str) -> str:
    if "<" not in text and "[THINK]" not in text:
        return text
    return _UNOPENED_REASONING.sub("", _REASONING.sub("", text))


class Transcript:
    def __init__(self, request: Request, watch: Watcher | None) -> None:
        self.finish: Literal["stop", "length", "aborted", "refusal"] | None = None
        self.reasoning = ""
        self.prompt_tokens = 0
        self.output_tokens = 0
        self.cached_tokens = 0
        self.logprobs: tuple[tuple[str, float], ...] = ()
        self._request = request
        self._watch = watch
        self._content = ""

    @property
    def text(self) -> str:
        content, echo = self._content, self._request.prefill
        if echo and echo.startswith(content):
            return ""
        return strip_reasoning(content.removeprefix(echo))

    def add(self, content: object) -> None:
        if content and isinstance(content, str):
            self._content += content
            if self._watch and not self._watch(self.text):
                self.finish = "aborted"

    def note_logprobs(self, tokens: list[dict[str, Any]] | None) -> None:
        if tokens and not self.logprobs:
            likeliest = tokens[0].get("top_logprobs") or tokens[:1]
            self.logprobs = tuple((top["token"], top["logprob"]) for top in likeliest)

    def follow(
        self,
        frames: Generator[dict[str, Any], None, None],
        take: Callable[[Transcript, dict[str, Any]], None],
    ) -> Reply:
        """Feed each frame to `take`. A stream that ends without saying so has been cut."""
        try:
            with closing(frames):
                for frame in frames:
                    take(self, frame)
                    if self.finish == "aborted":
                        break
        except FilteredError:
            self.finish = "refusal"
        except (AttributeError, KeyError, IndexError, TypeError) as error:
            raise TransientError(f"the server sent a malformed frame ({error!r}).") from error
        if self.finish is None:
            raise TransientError("the stream ended without its final frame.")
        text = self.text.encode("utf-8", "replace").decode()
        if not text.strip() and self._request.schema and self.reasoning.lstrip().startswith("{"):
            text = self.reasoning  # some servers file the JSON under reasoning
        produced = self._content + self.reasoning
        return Reply(
            text,
            self.finish,
            self.prompt_tokens or self._request.estimated_tokens,
            self.output_tokens or (estimate_tokens(produced) if produced else 0),
            self.cached_tokens,
            self.logprobs,
            estimated=not self.prompt_tokens or bool(produced and not self.output_tokens),
        )

    @property
    def lost_to_thinking(self) -> bool:
        """Whether reasoning used up the cap and left no answer."""
        thought = bool(self.reasoning) or strip_reasoning(self._content) != self._content
        return self.finish == "length" and thought and not self.text.strip()
