"""How large a model is, by its name. One that gives no size is taken for large."""

from __future__ import annotations

import math
import re

#: In billions of parameters. Under the first, a model cannot follow a brief. Under the second it
#: follows one, and left to itself tells a scene in summary and lets a secret slip.
SMALL_UNDER, STRONG_FROM = 2, 7


def billions(model: str) -> float:
    """From a size such as 360M or 1.7b."""
    size = re.search(r"(?<![\w.])(\d+(?:\.\d+)?)([mb])(?![a-z\d])", model.lower().replace("_", " "))
    return float(size[1]) / (1000 if size[2] == "m" else 1) if size else math.inf


def is_small(model: str) -> bool:
    return billions(model) < SMALL_UNDER


def is_strong(model: str) -> bool:
    return billions(model) >= STRONG_FROM
