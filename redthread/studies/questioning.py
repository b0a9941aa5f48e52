"""One short answer from a model, with no second try: an unreadable answer is itself a finding."""

from __future__ import annotations

from collections.abc import Sequence

from redthread_core import Model, Request, ask_json, object_schema
from redthread_core.errors import UnreadableReply


def choice(
    model: Model,
    question: str,
    field: str,
    choices: Sequence[str] | type[int],
    seed: int,
    temperature: float,
) -> str | None:
    """`choices` may be empty for a free answer, or `int` for a number."""
    shape = (
        {"type": "integer"}
        if isinstance(choices, type)
        else {"type": "string", **({"enum": list(choices)} if choices else {"maxLength": 80})}
    )
    request = Request(
        "study",
        question,
        50,
        temperature=temperature,
        seed=seed,
        schema=object_schema(**{field: shape}),
    )
    try:
        return str(ask_json(model, request, attempts=1).data[field]).strip() or None
    except UnreadableReply:
        return None
