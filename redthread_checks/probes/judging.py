"""Ask a model one yes-or-no question about a passage."""

from math import exp, log
from typing import Any

from redthread_checks import lexicon
from redthread_checks.continuity.comparing import stems
from redthread_core import (
    Model,
    Request,
    Scene,
    Skip,
    Span,
    Text,
    ask_json,
    estimate_tokens,
    object_schema,
)

#: A small model's "Yes" is poorly calibrated, so its odds must beat a decoy's by this many logits.
MARGIN = 1.0
_ANSWER = object_schema(answer={"type": "string", "enum": ["yes", "no"]}, quote={"type": "string"})


def wording(name: str, **fields: object) -> str:
    template: str = lexicon.table("probes")[name]
    return template.format(**fields)


def affirms(
    model: Model, passage: str, question: str, decoy: tuple[str, str] | None = None
) -> bool:
    """`decoy` is a passage and a question whose answer is no; by default, an absurd event."""
    if estimate_tokens(passage) + 400 > model.capabilities.context:
        raise Skip("the scene does not fit the model's context")
    if model.capabilities.logprobs and (odds := _log_odds(model, passage, question)) is not None:
        absurd = wording("happens", event=wording("decoy_event"))
        baseline = _log_odds(model, *(decoy or (passage, absurd)))
        if baseline is not None:
            # A confident model needs no decoy to say no: both may be all but impossible.
            return odds - baseline > MARGIN and odds > -3 * MARGIN

    def unlocated(answer: dict[str, Any]) -> str | None:
        invented = answer["answer"] == "yes" and Text(passage).locate(answer["quote"]) is None
        return "its quote is not in the passage" if invented else None

    prompt = wording("with_quote", passage=passage, question=question)
    request = Request("probe", prompt, 120, system=wording("system"), schema=_ANSWER)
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


def likeliest_sentence(scene: Scene, event: str) -> Span:
    """Code places a finding, since a small model cannot."""
    wanted = stems(event, scene)
    return max(scene.text.sentences, key=lambda sentence: len(wanted & stems(sentence.text, scene)))
