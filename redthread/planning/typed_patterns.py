"""The patterns by which outlines and lists of characters are read."""

from __future__ import annotations

import re
from functools import cache

from redthread.resources import data


@cache
def pattern(*path: str) -> re.Pattern[str]:
    table = data("outlines")
    for key in path[:-1]:
        table = table[key]
    return re.compile(table[path[-1]], re.IGNORECASE)
