"""Word lists, patterns and cases, loaded from package data on first use."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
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
def word_file(name: str) -> frozenset[str]:
    return frozenset(word for line in lines(name) for word in line.split())


def common_words() -> frozenset[str]:
    return word_file("common_words")


@cache
def never_names() -> frozenset[str]:
    """The common words that are not given names too."""
    return common_words() - words("given_names")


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
    return re.compile(expanded(source, table(file).get("terms", {})))


class Cued:
    """A pattern that may open with a comment, as in `(?#o'clock|noon)`.

    The comment is a quicker pattern, without which this one cannot match.
    """

    def __init__(self, source: str, terms: Mapping[str, str]) -> None:
        self._source, self._terms = source, terms
        cue = source[3 : source.index(")")] if source.startswith("(?#") else ""
        self.may_match = re.compile(expanded(cue, terms)).search

    @cached_property
    def whole(self) -> re.Pattern[str]:
        return re.compile(expanded(re.sub(r"^\(\?#.*?\)", "", self._source), self._terms))


@cache
def patterns(name: str) -> list[Cued]:
    """The same alternatives, each by itself, so that they may name the same groups."""
    file, key = name.split(".")
    return [Cued(one, table(file).get("terms", {})) for one in table(file)[key]]


def expanded(source: str, terms: Mapping[str, str]) -> str:
    """With each `<name>` replaced by that term, or else by that word list."""

    def meaning(found: re.Match[str]) -> str:
        return (
            f"(?:{expanded(terms[found[1]], terms)})"
            if found[1] in terms
            else any_of(words(found[1]))
        )

    return re.sub(r"(?<!\?P)<([a-z_]+)>", meaning, source)


def same(word: str) -> str:
    """The word under which this one is filed, as "mum" is under "mother"."""
    filed: dict[str, str] = table("continuity")["same"]
    return filed.get(word, word)


def rows(name: str) -> list[dict[str, Any]]:
    """`file.key` from cases/file.toml."""
    file, key = name.split(".")
    return list(_case_file(file)[key])


@cache
def _case_file(file: str) -> dict[str, Any]:
    return tomllib.loads((_HERE / "cases" / f"{file}.toml").read_text("utf-8"))


def cases(name: str) -> Callable[[], list[Case]]:
    return lambda: [case(row) for row in rows(name)]


def case(row: Mapping[str, Any]) -> Case:
    fields: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in row.items()}
    return Case(**fields)
