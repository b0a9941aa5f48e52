"""The interface between redthread and a language model."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Protocol

from attrs import field, frozen

#: Shown the reply so far as it streams; returns False to stop it.
Watcher = Callable[[str], bool]
Finish = Literal["stop", "length", "aborted", "refusal"]


@frozen
class Request:
    #: What the call is for, such as "draft" or "repair". It is logged, not sent.
    role: str
    prompt: str
    max_tokens: int
    system: str = ""
    #: Earlier turns, as (prompt, reply).
    history: tuple[tuple[str, str], ...] = ()
    #: Text that the reply continues. Only for models that can prefill; never part of the reply.
    prefill: str = ""
    temperature: float = 0.0
    seed: int | None = None
    schema: Mapping[str, Any] | None = field(default=None, hash=False)
    #: How many of the likeliest first tokens to report.
    logprobs: int = 0
    #: Sampler settings under llama.cpp's names. A provider sends those that its server has.
    sampler: Mapping[str, float] = field(factory=dict, hash=False)
    #: Names that a repetition penalty should leave alone, where the server allows.
    names: tuple[str, ...] = ()
    #: Tells apart requests that are otherwise the same, such as two drafts. Not sent.
    key: str = ""

    def messages(self) -> list[dict[str, str]]:
        """The turns in chat form, without the system prompt."""
        turns = [
            {"role": role, "content": content}
            for exchange in self.history
            for role, content in zip(("user", "assistant"), exchange, strict=True)
        ]
        turns.append({"role": "user", "content": self.prompt})
        return [*turns, {"role": "assistant", "content": self.prefill}] if self.prefill else turns

    @property
    def estimated_tokens(self) -> int:
        """The prompt's size, erring on the high side."""
        turns = self.messages()
        return estimate_tokens(self.system) + sum(estimate_tokens(t["content"]) + 8 for t in turns)


def estimate_tokens(text: str) -> int:
    """A cautious guess for any tokenizer. English prose runs at over four bytes a token."""
    return len(text.encode("utf-8", "replace")) * 2 // 7 + 1


@frozen
class Reply:
    text: str
    finish: Finish = "stop"
    prompt_tokens: int = 0
    output_tokens: int = 0
    #: How many of the prompt's tokens the server had cached.
    cached_tokens: int = 0
    #: The likeliest first tokens, as (token, log probability).
    logprobs: tuple[tuple[str, float], ...] = ()
    #: True where the counts are estimates because the server gave none.
    estimated: bool = False
    #: How many of the output tokens went on reasoning, shown or not.
    reasoning_tokens: int = 0
    #: How many of the prompt's tokens were written to a cache that charges for it.
    cache_write_tokens: int = 0


@frozen
class Capabilities:
    context: int = 8192
    schema: bool = False
    logprobs: bool = False
    prefill: bool = False
    samplers: frozenset[str] = frozenset()
    #: How many requests the server works on at once.
    slots: int = 1
    #: What the provider adds to every `max_tokens`, for a model that reasons before it answers.
    #: If a call raises it and was cut short, the caller makes that call again.
    thinking_tokens: int = 0
    #: Changes when other weights answer to the same name, so that exams are sat again.
    identity: str = ""


class Model(Protocol):
    @property
    def name(self) -> str:
        """`scheme:name`."""

    @property
    def capabilities(self) -> Capabilities: ...

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        """Make one attempt. Raise `TransientError` if another may succeed, else `ProviderError`."""

    def close(self) -> None: ...


class WrappedModel:
    """A base for what stands in front of a model, and adds to its `complete`."""

    def __init__(self, inner: Model) -> None:
        self.inner = inner

    @property
    def name(self) -> str:
        return self.inner.name

    @property
    def capabilities(self) -> Capabilities:
        return self.inner.capabilities

    def close(self) -> None:
        """The model is closed by whoever opened it."""


@frozen
class Connection:
    """What the user chose for one model."""

    name: str
    #: The server's address; empty for the provider's default.
    url: str = ""
    context: int = 8192
    #: How long a stream may stay silent, in seconds.
    stall: float = 300.0
    notify: Callable[[str], None] = lambda message: None
    #: If larger than `context`, the provider may go up to it, as the model and the memory allow.
    most_context: int = 0
    #: The bytes that a model on this machine may take; None if unknown.
    memory: int | None = None


@frozen
class Installed:
    """A model that a provider has at hand. Sizes are in bytes, and None where unknown."""

    name: str
    size: int | None = None
    #: What each token of context adds.
    cache_per_token: int | None = None
    embedding_only: bool = False
    #: For a loaded model: how much of it is on the card, from 0 to 1, and its context size.
    on_gpu: float | None = None
    context: int | None = None
    #: It runs on somebody else's machine.
    remote: bool = False
    #: The provider cannot use a graphics card for it.
    processor_only: bool = False
    parameters: int | None = None


@frozen
class Provider:
    scheme: str
    connect: Callable[[Connection], Model]
    installed: Callable[[Connection], Sequence[Installed]] | None = None
    #: A vector for each text, from the model that the connection names.
    embed: Callable[[Connection, Sequence[str]], Sequence[Sequence[float]]] | None = None
