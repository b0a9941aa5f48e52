"""What the rest of redthread relies on in a provider."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing

from attrs import evolve

from redthread.resources import data
from redthread_core import Connection, Model, Provider, Reply, Request, ask_json, object_schema
from redthread_core.errors import RedthreadError, UnreadableReply


def provider_problems(provider: Provider, connection: Connection) -> list[str]:
    """Make a few short calls, to a real server or a mock, and list what breaks the contract."""
    problems: list[str] = []
    try:
        with closing(provider.connect(connection)) as model:
            if not model.name.startswith(f"{provider.scheme}:"):
                problems.append(f"the model's name should begin with '{provider.scheme}:'")
            problems.extend(_problems(model))
    except RedthreadError as error:
        problems.append(f"a call failed: {error}")
    except Exception as error:
        problems.append(f"it raised {error!r}; failures must be a ProviderError")
    return [f"provider {provider.scheme}: {problem}" for problem in problems]


def _problems(model: Model) -> Iterator[str]:
    prompts = data("conformance")
    request = Request("conformance", prompts["long"], 24, system=prompts["system"], seed=1)
    seen: list[str] = []

    def watch(so_far: str) -> bool:
        seen.append(so_far)
        return True

    reply = model.complete(request, watch)
    if not isinstance(reply, Reply) or not reply.text.strip():
        yield "complete() must return a Reply with text"
        return
    if reply.prompt_tokens <= 0 or reply.output_tokens <= 0:
        yield "it must count tokens, or estimate them and say so"
    if reply.output_tokens > 2 * request.max_tokens + model.capabilities.thinking_tokens:
        yield "it must honour max_tokens"
    if not seen or seen[-1] != reply.text:
        yield "the watcher must be shown the whole reply so far"
    if model.complete(request, lambda so_far: False).finish != "aborted":
        yield "when the watcher returns False, the reply must finish as 'aborted'"
    if model.capabilities.prefill:
        continued = model.complete(evolve(request, prefill=prompts["prefill"]))
        if continued.text.lstrip().startswith(prompts["prefill"]):
            yield "a reply must not repeat its prefill"
    if model.capabilities.logprobs:
        ranked = model.complete(evolve(request, max_tokens=1, logprobs=3))
        if model.capabilities.logprobs and not ranked.logprobs:
            yield "it claims logprobs, and returns none"
    if model.capabilities.schema:
        schema = object_schema(colour={"type": "string", "enum": ["red", "blue"]})
        try:
            ask_json(model, evolve(request, prompt=prompts["json"], schema=schema))
        except UnreadableReply as error:
            yield f"it claims schemas, but {error}"
