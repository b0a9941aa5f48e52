"""Sort a server's complaints into those worth retrying and those that need the user."""

from __future__ import annotations

import difflib
import json
import re
import time
from collections.abc import Mapping, Sequence
from email.utils import parsedate_to_datetime

from redthread_core import ContextError, ProviderError, TransientError, UnreachableError

_BILLING = re.compile(
    r"insufficient_quota|billing|credit balance|credits|spend(ing)?[ _]limit|usage limit", re.I
)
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


def classify(
    server: str, status: int, body: object, headers: Mapping[str, str], key_variable: str
) -> ProviderError:
    """The error for a failed response, or for an error frame inside a successful one."""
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
    if status == 402 and wait is not None:
        return TransientError(said, wait)
    out_of_credit = _BILLING.search(everything) and "rate_limit_exceeded" not in everything
    if status == 402 or (out_of_credit and status < 500):
        return ProviderError(f"{said} Add credit or raise the account's limit, then run again.")
    if _FILTERED.search(everything):
        return FilteredError(said)
    if status in (401, 403) or (status == 200 and _KEY.search(everything)):
        return ProviderError(f"{said} Check the key in {key_variable or 'the settings'}.")
    if _TOO_LONG.search(everything):
        return ContextError(f"{said} Give the server a larger context, or lower `context`.")
    if status == 404 or _NO_MODEL.search(everything):
        return UnknownModelError(said)
    if _WILL_NOT_LOAD.search(everything):
        return ProviderError(f"{said} `redthread models` shows what fits.")
    if status == 503 and "loading" in everything.lower():
        return UnreachableError(said, wait)
    advice = headers.get("x-should-retry")
    passing = status in (200, 408, 409, 429) or status >= 500
    if advice == "true" or (passing and advice != "false"):
        return TransientError(said, wait)
    return RejectedError(said)


def unknown_model(name: str, server: str, names: Sequence[str], remedy: str) -> ProviderError:
    nearest = difflib.get_close_matches(name, names, n=3, cutoff=0)
    hint = f" Nearest: {', '.join(nearest)}." if nearest else ""
    return ProviderError(f"{server} has no model {name!r}.{hint} {remedy}")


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
