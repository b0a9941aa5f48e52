"""Read an author's list of characters."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from redthread.planning.typed import Line, pattern
from redthread.resources import data
from redthread_core import Character, InputError

NAME_WORDS = 5


def read_cast(lines: Sequence[Line]) -> tuple[Character, ...]:
    """One character for each line or, where there are headings, for each heading."""
    if len(lines) == 1:
        lines = [
            evolve(lines[0], text=part) for part in pattern("cast", "another").split(lines[0].text)
        ]
    lines = [line for line in lines if not pattern("sections", "cast").fullmatch(line.text)]
    headed = any(line.sort == "heading" for line in lines)
    known = data("outlines")["cast"]["known"].split()
    entries: list[tuple[Line, list[str]]] = []
    for line in lines:
        field = pattern("cast", "field").fullmatch(line.text)
        if re.match(r"(?i)\|?\s*name\s*\|", line.text):
            continue  # a table's header
        nested = entries and (
            line.depth > entries[-1][0].depth
            or (line.sort, entries[-1][0].sort) == ("item", "text")
        )
        detail = (
            line.sort != "heading" if headed else nested or (field and field[1].lower() in known)
        )
        if entries and detail:
            entries[-1][1].append(line.text)
        else:
            entries.append((line, []))
    cast = tuple(_character(line.text, details) for line, details in entries)
    names = [character.name.casefold() for character in cast]
    if twice := next((c.name for c in cast if names.count(c.name.casefold()) > 1), None):
        raise InputError(f"the cast lists {twice} twice. Give each character one entry.")
    return cast


def _character(line: str, details: Sequence[str]) -> Character:
    entry = pattern("cast", "entry").fullmatch(re.sub(r"(?i)^name\s*:\s*", "", line.strip("| ")))
    if not entry or len(entry["name"].split()) > NAME_WORDS:
        raise InputError(
            f"cannot tell whose name begins {line[:60]!r} in the cast. "
            "Write each character as `Name: who they are`."
        )
    described, fields = [entry["rest"] or ""], {}
    for detail in details:
        if field := pattern("cast", "field").fullmatch(detail):
            fields[data("traits")["same"].get(field[1].lower(), field[1].lower())] = field[
                2
            ].rstrip(".")
        else:
            described.append(detail)
    described += [
        fields.pop(key) for key in ("role", "description", "pronoun", "pronouns") if key in fields
    ]
    description = "; ".join(filter(None, described))
    called = ",".join(fields.pop(key, "") for key in ("alias", "aliases", "nickname", "called"))
    return Character(
        entry["name"].strip(" ."),
        without_traits(description),
        _pronoun(description),
        tuple(filter(None, (name.strip(' "“”') for name in called.split(",")))),
        described_traits(description) | fields,
        _status(description),
    )


def described_traits(description: str) -> dict[str, str]:
    return {
        trait: found[found.lastindex or 0].lower()
        for trait in data("outlines")["cast"]["traits"]
        if (found := pattern("cast", "traits", trait).search(description))
    }


def _status(description: str) -> Any:
    return next((one for one in ("dead", "absent") if pattern("cast", one).search(description)), "")


def _pronoun(description: str) -> Any:
    if stated := pattern("cast", "stated_pronoun").search(description):
        return stated[1].lower()
    hinted = [one for one in ("she", "he") if pattern("cast", one).search(description)]
    return hinted[0] if len(hinted) == 1 else ""


def without_traits(description: str) -> str:
    role = description.replace("|", ",")
    for trait in data("outlines")["cast"]["traits"]:
        role = pattern("cast", "traits", trait).sub("", role)
    role = pattern("cast", "stated_pronoun").sub("", role)
    role = re.sub(r"\s*\(\W*\)|(?<=\()[\s,;]+|[\s,;]+(?=\))", "", role)
    role = re.sub(r"\s*[,;.](?:\s*[,;.])+", ",", role)
    return re.sub(r"^(?:is|was) ", "", " ".join(role.split()).strip(" :,;.–—-"))
