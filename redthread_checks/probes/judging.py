"""Put questions about a passage to a model."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from redthread_checks import lexicon
from redthread_core import Model, Request, Skip, ask_json, object_schema

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}
YES_OR_NO = {"type": "string", "enum": ["yes", "no"]}
ANSWER = object_schema(answer=YES_OR_NO, quote=TEXT)


def wording(name: str, **fields: object) -> str:
    template: str = lexicon.table("probes")[name]
    return template.format(**fields)


def numbered(lines: Sequence[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def keyed(lines: Mapping[str, str]) -> str:
    return "\n".join(f'"{key}": {line}' for key, line in lines.items())


def rows(most: int, **columns: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": object_schema(**columns), "maxItems": most}


def require_room(model: Model, request: Request) -> Request:
    """With the reply's cap lowered, by up to half, if the context demands it."""
    room = model.capabilities.context - request.estimated_tokens
    if 2 * room < request.max_tokens:
        raise Skip("the scene does not fit the model's context")
    return evolve(request, max_tokens=min(request.max_tokens, room))


def answer_to(model: Model, request: Request) -> Any:
    return ask_json(model, require_room(model, request), 2).data


def one_line(answer: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in answer).split())
