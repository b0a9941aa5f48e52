"""Get JSON from a model, trusting neither the model nor its server to honour the schema."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import Any

from attrs import evolve, frozen

from redthread_core.errors import UnreadableReply
from redthread_core.model import Model, Reply, Request


@frozen
class Answer:
    data: dict[str, Any]
    #: True where the reply was cut off, and `data` is the part that arrived whole.
    truncated: bool = False


def object_schema(**properties: Mapping[str, Any]) -> dict[str, Any]:
    """An object in the strict form that every provider accepts."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def ask_json(
    model: Model,
    request: Request,
    attempts: int = 3,
    objection: Callable[[dict[str, Any]], str | None] = lambda data: None,
) -> Answer:
    """Ask until the reply fits the schema and `objection` finds nothing, or raise."""
    problem = ""
    for attempt in range(attempts):
        varied = evolve(
            request,
            key=f"{request.key}#{attempt}",
            temperature=min(1.0, request.temperature + 0.2 * attempt),
            seed=None if request.seed is None else request.seed + attempt,
        )
        reply = model.complete(varied, lambda so_far: not so_far[-80:].rjust(80, "x").isspace())
        try:
            answer = read_json(reply, request.schema or {})
        except ValueError as error:
            problem = f"{error} (it began {reply.text[:60]!r})"
            continue
        problem = objection(answer.data) or ""
        if not problem:
            return answer
    raise UnreadableReply(f"no usable answer from {model.name} in {attempts} tries: {problem}")


def read_json(reply: Reply, schema: Mapping[str, Any]) -> Answer:
    """Raises `ValueError`, which says what is wrong with the reply."""
    from jsonschema import Draft202012Validator

    start = reply.text.find("{")
    if start < 0 or reply.finish == "refusal":
        raise ValueError("the model refused" if reply.finish == "refusal" else "no JSON")
    try:
        answer = Answer(json.JSONDecoder(strict=False).raw_decode(reply.text, start)[0])
    except (ValueError, RecursionError):
        answer = _salvage(reply.text[start:])
    answer = evolve(answer, data=_tidied(answer.data, schema))
    for error in Draft202012Validator(schema).iter_errors(answer.data):
        if error.validator not in ("additionalProperties", "pattern", "maxLength"):
            raise ValueError(f"{error.json_path}: {error.message[:120]}")
    return answer


def _tidied(value: Any, schema: Any) -> Any:
    """Forgive what a server may not enforce: a list's length, and the case of a choice."""
    if not isinstance(schema, Mapping):
        return value
    if isinstance(value, dict):
        parts = schema.get("properties", {})
        return {key: _tidied(item, parts.get(key, {})) for key, item in value.items()}
    if isinstance(value, list):
        return [_tidied(item, schema.get("items", {})) for item in value[: schema.get("maxItems")]]
    choices = schema.get("enum", ())
    if isinstance(value, str) and value not in choices:
        return next((c for c in choices if str(c).casefold() == value.strip().casefold()), value)
    return value


def _salvage(fragment: str) -> Answer:
    """Keep the whole items of a list that was cut off. Half a string is never kept."""
    for end in range(len(fragment), max(0, len(fragment) - 2000), -1):
        if fragment[end - 1] not in '}]"':
            continue
        for closers in ("}", "]}"):
            try:
                return Answer(json.loads(fragment[:end] + closers), truncated=True)
            except (ValueError, RecursionError):
                continue
    raise ValueError("broken JSON")
