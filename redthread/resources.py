"""Prompts and data that ship with the package."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

FOLDER = Path(__file__).parent


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / "data" / f"{name}.toml").read_text("utf-8"))


def patterns_in(name: str, flags: int = re.IGNORECASE) -> Callable[..., re.Pattern[str]]:
    """Gives the pattern that some keys lead to in a data file, compiled on first use."""

    @cache
    def pattern(*keys: str) -> re.Pattern[str]:
        value: Any = data(name)
        for key in keys:
            value = value[key]
        return re.compile(value, flags)

    return pattern


@cache
def _prompts() -> Environment:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader(FOLDER / "prompts"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "sentence": as_sentence,
        "listed": listed,
        "language": language_name,
        "gist": gist,
    }
    return environment


def prompt(template: str, /, **values: object) -> str:
    rendered = _prompts().get_template(f"{template}.j2").render(values)
    return re.sub(r"\n{3,}", "\n\n", rendered).strip()


def as_sentence(words: str) -> str:
    words = words.strip()
    return words[:1].upper() + words[1:] + ("." if words[-1:].isalnum() else "")


def listed(items: list[str] | tuple[str, ...]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def language_name(code: str) -> str:
    name: str = data("languages")["names"].get(code.partition("-")[0].lower(), code)
    return name


def gist(premise: str) -> str:
    """The premise without its requests about length and form, which a small model would obey."""
    rules = data("planning")
    kept = re.sub(rules["task_lead_in"], "", re.sub(rules["length_request"], "", premise))
    # A line that goes on in lower case, or is long and unfinished, was only wrapped.
    kept = re.sub(r"[ \t]*\n(?=[ \t]*[a-z])|(?<=[^\n]{55}[\w,;])[ \t]*\n(?=\w)", " ", kept)
    lines = [" ".join(line.split()) for line in kept.splitlines() if line.strip()]
    return " ".join(line + "." * line[-1].isalnum() for line in lines) or premise
