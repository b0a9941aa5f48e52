"""Read an author's list of characters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import Factory, define, evolve

from redthread.manuscript.structure.labels import in_title_case
from redthread.planning.typed import Line
from redthread.planning.typed_patterns import pattern
from redthread.resources import data
from redthread_core import Character, InputError

NAME_WORDS, DEEPEST = 5, 20


@define
class _Entry:
    line: Line
    under: list[_Entry] = Factory(list)

    def details(self) -> Iterator[str]:
        for entry in self.under:
            yield from (entry.line.text, *entry.details())


def read_cast(lines: Sequence[Line]) -> tuple[Character, ...]:
    """One character for each line or heading, except those that only group others."""
    if len(lines) == 1:
        lines = [
            evolve(lines[0], text=part) for part in pattern("cast", "another").split(lines[0].text)
        ]
    cast = tuple(_character(one.line.text, list(one.details())) for one in _people(_nested(lines)))
    names = [character.name.casefold() for character in cast]
    if twice := next((c.name for c in cast if names.count(c.name.casefold()) > 1), None):
        raise InputError(f"the cast lists {twice} twice. Give each character one entry.")
    return cast


def _nested(lines: Sequence[Line]) -> list[_Entry]:
    entries: list[_Entry] = []
    path: list[_Entry] = []
    for line in lines:
        while path and not _holds(path[-1].line, line):
            path.pop()
        (path[-1].under if path else entries).append(entry := _Entry(line))
        path += [entry] * (len(path) < DEEPEST)
    return entries


def _holds(outer: Line, line: Line) -> bool:
    if "heading" in (outer.sort, line.sort):
        return outer.sort == "heading" and (line.sort != "heading" or line.depth > outer.depth)
    listed = (outer.sort, line.sort) == ("text", "item") and not _is_field(outer)
    field = _is_field(line) and not _is_field(outer) and line.depth >= outer.depth
    return line.depth > outer.depth or listed or field


def _is_field(line: Line) -> bool:
    key, _, value = line.text.lower().partition(":")
    known = key in data("outlines")["cast"]["known"].split()
    return bool(value and (known or pattern("cast", "other_fields").fullmatch(key)))


def _people(entries: Sequence[_Entry]) -> Iterator[_Entry]:
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        text = entry.line.text
        # "Town:" may stand over lines that are not indented.
        labels = text.endswith(":") and not entry.under and following and _naming(following)
        if labels or _is_group(entry):
            # A sentence about the whole group is nobody's entry.
            yield from _people([one for one in entry.under if not _is_remark(one)])
        else:
            yield entry


def _naming(entry: _Entry) -> re.Match[str] | None:
    """The line's name and description, if it begins with what could be somebody's name."""
    found = pattern("cast", "entry").fullmatch(re.sub(r"(?i)^name\s*:\s*", "", entry.line.text))
    fits = found and len(found["name"].split()) <= NAME_WORDS and in_title_case(found["name"])
    return found if fits and not _is_field(entry.line) else None


def _is_remark(entry: _Entry) -> bool:
    return entry.line.sort == "text" and entry.line.text.endswith(".") and not _naming(entry)


def _is_group(entry: _Entry) -> bool:
    label = entry.line.text.rstrip(":")
    if pattern("sections", "cast").fullmatch(label):
        return True
    if pattern("cast", "group").fullmatch(label):
        several = (
            entry.under and not _is_field(entry.under[0].line) and any(map(_naming, entry.under))
        )
        return bool(several or pattern("cast", "plainly_group").search(label))
    if ":" in label or any(_is_field(one.line) for one in entry.under):
        return False
    # "Ship: the Tern" is a fact about somebody, so under any other label a name must be plain.
    sure = [
        one
        for one in entry.under
        if (found := _naming(one)) and not pattern("cast", "other_fields").fullmatch(found["name"])
        if " " in found["name"].strip()
        or one.under
        or pattern("cast", "who").match(found["rest"] or "")
    ]
    return 2 * len(sure) > len(entry.under)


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
