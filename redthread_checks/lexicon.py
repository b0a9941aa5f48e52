"""Word lists, patterns and cases, loaded from package data on first use."""

import re
import tomllib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

from redthread_core import Case

_HERE = Path(__file__).parent
ENGLISH = ("en",)


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((_HERE / "data" / f"{name}.toml").read_text("utf-8"))


@cache
def lines(name: str) -> tuple[str, ...]:
    content = (_HERE / "data" / f"{name}.txt").read_text("utf-8")
    return tuple(line for line in content.splitlines() if line and not line.startswith("#"))


@cache
def words(name: str) -> frozenset[str]:
    """A list from words.toml."""
    return frozenset(table("words")[name].split())


@cache
def common_words() -> frozenset[str]:
    return frozenset(word for line in lines("common_words") for word in line.split())


@cache
def cues(name: str) -> frozenset[str]:
    """The words without which `pattern(name)` cannot match."""
    file, key = name.split(".")
    return frozenset(table(file)[f"{key}_cues"].split())


def any_of(choices: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(choices, key=lambda c: (-len(c), c)))) + ")"


@cache
def pattern(name: str) -> re.Pattern[str]:
    """`file.key` from data/file.toml: alternatives, in which `<list>` stands for a word list."""
    file, key = name.split(".")
    source = "|".join(f"(?:{alternative})" for alternative in table(file)[key])
    return re.compile(re.sub(r"<([a-z_]+)>", _word_list, source))


def _word_list(found: re.Match[str]) -> str:
    return any_of(words(found[1])) if found[1] in table("words") else found[0]


def rows(name: str) -> list[dict[str, Any]]:
    """`file.key` from cases/file.toml."""
    file, key = name.split(".")
    return list(_case_file(file)[key])


@cache
def _case_file(file: str) -> dict[str, Any]:
    return tomllib.loads((_HERE / "cases" / f"{file}.toml").read_text("utf-8"))


def cases(name: str) -> Callable[[], list[Case]]:
    return lambda: [Case(**_with_tuples(row)) for row in rows(name)]


def _with_tuples(row: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in row.items()}
