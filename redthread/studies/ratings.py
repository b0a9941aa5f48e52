"""What the answers on a sheet come to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any

from attrs import asdict

from redthread.resources import prompt
from redthread.studies.intervals import of_contests
from redthread.studies.questioning import choice
from redthread.studies.sheets import Item, Key
from redthread_core import Model

#: A model's label where it named the same position in both orders, or gave no readable answer.
BY_POSITION, UNREADABLE = "followed position", "unreadable"


def model_label(model: Model, item: Item) -> str:
    """A preference counts only if it survives swapping the passages."""
    as_given, swapped = (
        choice(model, prompt("study_rate", pair=item.shown(swap)), "better", ("A", "B"), 0, 0.0)
        for swap in (False, True)
    )
    if as_given not in ("A", "B") or swapped not in ("A", "B"):
        return UNREADABLE
    return BY_POSITION if as_given == swapped else as_given


def analyse(key: Key, answers: Mapping[int, str]) -> dict[str, Any]:
    given = Counter(answers.values())
    first = sum(answer == key.items[number - 1].first_is for number, answer in answers.items())
    second = given["A"] + given["B"] - first
    preferred, chose_a = of_contests(first, second), of_contests(given["A"], given["B"])
    return {
        "first": key.first,
        "second": key.second,
        "items": len(key.items),
        "for_first": first,
        "for_second": second,
        "tied": given["="],
        "followed_position": given[BY_POSITION],
        "unreadable": given[UNREADABLE],
        "unanswered": len(key.items) - len(answers),
        "preferred": preferred and asdict(preferred),
        "chose_a": chose_a and asdict(chose_a),
    }
