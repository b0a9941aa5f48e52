"""Read and write TOML that people edit. A mistake gets its file, place and cause."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import attrs

from redthread.decoding import read_text
from redthread.phrasing import did_you_mean
from redthread_core import InputError
from redthread_core.records import from_data

T = TypeVar("T")
#: The keys and list indexes that lead to a value.
Place = tuple[str | int, ...]


def read_toml(path: Path) -> dict[str, Any]:
    source = read_text(path)
    try:
        return tomllib.loads(source)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        lines, named = source.rstrip().split("\n"), re.search(r"line (\d+)", str(error))
        line = min(int(named[1]), len(lines)) if named else len(lines)
        shown = lines[line - 1].strip()
        curly = re.search("= *[“”‘’]|[“”‘’]$", shown)
        hint = " TOML needs straight quotation marks around a value." if curly else ""
        bare = not curly and "Invalid value" in str(error)
        hint += ' Words need quotation marks round them, as in name = "Nora".' * bare
        hint += " A key may be given only once in an entry." * ("overwrite" in str(error))
        raise InputError(f"{path}:{line}: not valid TOML: {error}: {shown[:80]!r}.{hint}") from None


def load(path: Path, wanted: type[T]) -> T:
    return structure(read_toml(path), wanted, path)


def structure(data: Any, wanted: type[T], path: Path, within: Place = ()) -> T:
    try:
        return from_data(data, wanted)
    except Exception as error:  # cattrs passes on whatever a field's converter raises
        raise mistakes(path, _causes(error, within)) from None


def mistakes(path: Path, found: Iterable[tuple[Place, str]]) -> InputError:
    source = read_text(path).split("\n") if path.is_file() else []
    lines = []
    for place, cause in found:
        where = re.sub(r", (\d)", r" \1", ", ".join(str(_ordinal(step)) for step in place))
        lines.append(f"{path}:{_line_of(place, source)}: {where + ': ' if where else ''}{cause}")
    return InputError("\n".join(lines[:10]))


def _ordinal(step: str | int) -> str | int:
    return step + 1 if isinstance(step, int) else step


def _causes(error: BaseException, place: Place) -> Iterator[tuple[Place, str]]:
    from cattrs import BaseValidationError, ForbiddenExtraKeysError

    if isinstance(error, BaseValidationError):
        for inner in error.exceptions:
            notes = getattr(inner, "__notes__", ())
            steps = [getattr(note, "name", None) or vars(note).get("index") for note in notes]
            yield from _causes(inner, (*place, *(step for step in steps if step is not None)))
    elif isinstance(error, ForbiddenExtraKeysError):
        known = (
            attrs.fields_dict(error.cl)
            if attrs.has(error.cl)
            else vars(error.cl)["__annotations__"]
        )
        for key in sorted(error.extra_fields):
            yield (*place, key), f"unknown key; {did_you_mean(key, known)}"
    elif isinstance(error, KeyError):
        yield place, "this key is required."
    elif isinstance(error, AttributeError):
        yield place, "expected a table."
    elif bound := re.fullmatch(r"'(\w+)' (must be [<>].*)", str(error)):
        # attrs checks a bound after cattrs has left the key, and names it only in words.
        yield (*place, bound[1]), f"{bound[2]}."
    else:
        yield place, f"{error.args[0] if error.args else error!s}."


def _line_of(place: Place, source: list[str]) -> int:
    """Follow headers and keys as far as they lead. tomllib keeps no positions."""
    at = 0
    for step, following in pairwise((*place, "")):
        if isinstance(step, int):
            continue
        key = re.escape(step)
        header = re.compile(rf"\s*\[\[?(?:[\w.]+\.)?{key}\]")
        lines = range(at, len(source))
        headers = [n for n in lines if header.match(source[n])]
        keys = [n for n in lines if re.search(rf"(?:^|[{{,])\s*{key}\s*=", source[n])]
        index = following if isinstance(following, int) else 0
        at = headers[index] if index < len(headers) else keys[0] if keys else at
    return at + 1


def dumps(data: dict[str, Any] | list[dict[str, Any]], header: str) -> str:
    """One table, or several one after another."""
    import tomlkit

    tables = data if isinstance(data, list) else [data]
    return f"# {header}\n\n" + "\n".join(map(tomlkit.dumps, tables))
