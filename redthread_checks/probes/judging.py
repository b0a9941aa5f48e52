"""Put questions about a passage to a model."""

from collections.abc import Mapping, Sequence
from math import exp, log
from typing import Any

from attrs import evolve

from redthread_checks import lexicon
from redthread_core import (
    Model,
    Request,
    Skip,
    Text,
    ask_json,
    estimate_tokens,
    object_schema,
)

#: A small model's "Yes" is poorly calibrated, so its odds must beat a decoy's by this many logits.
MARGIN = 1.0
TEXT = {"type": "string"}
YES_OR_NO = {"type": "string", "enum": ["yes", "no"]}
ANSWER = object_schema(answer=YES_OR_NO, quote=TEXT)


def wording(name: str, **fields: object) -> str:
    template: str = lexicon.table("probes")[name]
    return template.format(**fields)


def numbered(lines: Sequence[str]) -> str:
    return "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))


def rows(most: int, **columns: Mapping[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": object_schema(**columns), "maxItems": most}


def require_room(model: Model, request: Request) -> Request:
    """With the reply's cap lowered, by up to half, if the context demands it."""
    room = model.capabilities.context - request.estimated_tokens
    if 2 * room < request.max_tokens:
        raise Skip("the scene does not fit the model's context")
    return evolve(request, max_tokens=min(request.max_tokens, room))


def affirms(model: Model, passage: str, question: str, decoy: tuple[str, str]) -> bool:
    """`decoy` is a passage and a question whose answer is no."""
    if estimate_tokens(passage) + 400 > model.capabilities.context:
        raise Skip("the scene does not fit the model's context")
    if model.capabilities.logprobs and (odds := _log_odds(model, passage, question)) is not None:
        baseline = _log_odds(model, *decoy)
        if baseline is not None:
            # A confident model needs no decoy to say no: both may be all but impossible.
            return odds - baseline > MARGIN and odds > -3 * MARGIN

    def unlocated(answer: dict[str, Any]) -> str | None:
        invented = answer["answer"] == "yes" and Text(passage).locate(answer["quote"]) is None
        return "its quote is not in the passage" if invented else None

    prompt = wording("with_quote", passage=passage, question=question)
    request = Request("probe", prompt, 120, system=wording("system"), schema=ANSWER)
    return bool(ask_json(model, request, 2, unlocated).data["answer"] == "yes")


def _log_odds(model: Model, passage: str, question: str) -> float | None:
    prompt = wording("yes_or_no", passage=passage, question=question)
    ranked = model.complete(
        Request("probe", prompt, 1, system=wording("system"), logprobs=10)
    ).logprobs
    yes, no = (
        sum(exp(p) for token, p in ranked if token.strip().lower() == word)
        for word in ("yes", "no")
    )
    return log((yes + 1e-6) / (no + 1e-6)) if yes or no else None
