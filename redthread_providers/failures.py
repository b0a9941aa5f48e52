"""Sort a server's complaints into those worth retrying and those that need the user."""

from __future__ import annotations

import difflib
import json
import re
import time
from collections.abc import Mapping, Sequence
from email.utils import parsedate_to_datetime

from redthread_core import ContextError, ProviderError, TransientError, UnreachableError

#: The codes and types by which servers say that an account is empty, or at its limit.
_NO_CREDIT = {
    "billing_error",
    "billing_hard_limit_reached",
    "billing_not_active",
    "credit_balance_exhausted",
    "enforced_spend_limit_reached",
    "insufficient_quota",
}
#: Anthropic gives some of these no code, and then only its words can choose the remedy.
_ABOUT_CREDIT = re.compile(r"credit balance|spend(ing)? limit|usage limit", re.I)
_ADD_CREDIT = "Add credit or raise the account's limit, then run again."
_OUT_OF_ROOM = re.compile(r"could not finish the message because max_tokens", re.I)
_KEY = re.compile(r"authentication|invalid.api.key|permission_error", re.I)
_TOO_LONG = re.compile(
    r"exceed_context_size|context.length|maximum context|(prompt|input) (is )?too long"
    r"|exceeds the (available )?context",
    re.I,
)
_FILTERED = re.compile(r"content.(filter|policy)|moderation|flagged|output blocked", re.I)
_NO_MODEL = re.compile(r"model.{0,80}(not.found|does not exist)|not_found_error", re.I)
_WILL_NOT_LOAD = re.compile(r"requires more system memory|unable to load model", re.I)


class FilteredError(ProviderError):
    """A content filter stopped the reply. Providers report this as a refusal."""


class UnknownModelError(ProviderError):
    """The server has no model of that name."""


class RejectedError(ProviderError):
    """The server refused the form of the request; perhaps one parameter can be dropped."""


class OutOfRoomError(ProviderError):
    """Hidden reasoning used up the cap. Providers report this as a reply that was cut short."""


def classify(
    server: str, status: int, body: object, headers: Mapping[str, str], key_variable: str
) -> ProviderError:
    """The error for a failed response, or for an error frame inside a successful one."""
    body = body[0] if isinstance(body, list) and body else body  # Google wraps it in a list
    error = body.get("error", body) if isinstance(body, dict) else body
    everything = json.dumps(error) if isinstance(error, dict) else str(error)
    message = str(error.get("message", everything) if isinstance(error, dict) else error)
    if isinstance(error, dict):
        if status == 200 and isinstance(error.get("code"), int):
            status = error["code"]
        if (parameter := error.get("param")) and str(parameter) not in message:
            message += f" (parameter {parameter})"
    said = f"{server} answered {status}: {' '.join(message.split())[:300].rstrip('.')}."
    wait = _retry_after(headers)
    wait = _wait_in_body(everything) if wait is None else wait
    if status == 402 and wait is not None:
        return TransientError(said, wait)
    if status == 402 or not _NO_CREDIT.isdisjoint(_codes(error)):
        return ProviderError(f"{said} {_ADD_CREDIT}")
    advice = headers.get("x-should-retry")
    about_credit = _ABOUT_CREDIT.search(message)
    # Anthropic's rate limits always name a wait. Its spend cap has the same type, and names none.
    spend_cap = "rate_limit_error" in _codes(error) and wait is None and about_credit
    if status == 429 and advice != "false" and not spend_cap:
        return TransientError(said, wait)
    if about_credit and 400 <= status < 500:
        return ProviderError(f"{said} {_ADD_CREDIT}")
    if _OUT_OF_ROOM.search(message):
        return OutOfRoomError(said)
    if _FILTERED.search(everything):
        return FilteredError(said)
    if status in (401, 403) or (status == 200 and _KEY.search(everything)):
        # A 403 may forbid just one parameter, such as logprobs.
        refusal = RejectedError if status == 403 else ProviderError
        return refusal(f"{said} Check the key in {key_variable or 'the settings'}.")
    if _TOO_LONG.search(everything):
        return ContextError(f"{said} Give the server a larger context, or lower `context`.")
    if status == 404 or _NO_MODEL.search(everything):
        return UnknownModelError(said)
    if _WILL_NOT_LOAD.search(everything):
        return ProviderError(f"{said} `redthread models` shows what fits.")
    if status == 503 and "loading" in everything.lower():
        return UnreachableError(said, wait)
    passing = status in (200, 408, 409, 429) or status >= 500
    if advice == "true" or (passing and advice != "false"):
        return TransientError(said, wait)
    return RejectedError(said)


def unknown_model(name: str, server: str, names: Sequence[str], remedy: str) -> ProviderError:
    nearest = difflib.get_close_matches(name, names, n=3, cutoff=0)
    hint = f" Nearest: {', '.join(nearest)}." if nearest else ""
    return ProviderError(f"{server} has no model {name!r}.{hint} {remedy}")


def _codes(error: object) -> set[str]:
    if not isinstance(error, dict):
        return set()
    details = error.get("details")
    detailed = details.get("error_code") if isinstance(details, dict) else None
    return {str(code) for code in (error.get("code"), error.get("type"), detailed)}


def _wait_in_body(error: str) -> float | None:
    """Google gives it as a RetryInfo, and not in a header."""
    delay = re.search(r'"retryDelay": "(\d+(?:\.\d+)?)s"', error)
    return float(delay[1]) if delay else None


def _retry_after(headers: Mapping[str, str]) -> float | None:
    try:
        if "retry-after-ms" in headers:
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        value = headers["retry-after"]
        if re.fullmatch(r"[\d.]+", value):
            return float(value)
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except (KeyError, ValueError):
        return None
