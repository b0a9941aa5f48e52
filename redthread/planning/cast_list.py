"""Read an author's list of characters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from attrs import Factory, define, evolve

from redthread.planning.typed import UNMARKED, Line, pattern
from redthread.resources import data
from redthread_core import Character, InputError

NAME_WORDS, DEEPEST = 5, 20


@define(eq=False)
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
    lines = [line for line in lines if not pattern("cast", "remark").match(line.text)]
    entries = _people(_nested([*_with_blocks_headed(lines)]))
    cast = tuple(
        _character(text, list(entry.details()))
        for entry in entries
        for text in _each_named(entry.line.text)
    )
    names = [character.name.casefold() for character in cast]
    if twice := next((c.name for c in cast if names.count(c.name.casefold()) > 1), None):
        raise InputError(f"the cast lists {twice} twice. Give each character one entry.")
    return cast


def _with_blocks_headed(lines: Sequence[Line]) -> Iterator[Line]:
    """A bare name or label that opens a block of plain lines is that block's heading."""
    for line, following in zip_longest(lines, lines[1:]):
        label, over = line.text.rstrip(":"), following and following.sort == "text"
        bare = line.sort == "text" and not line.depth and len(label.split()) <= NAME_WORDS
        bare = bare and not re.search(r"[:,(|.=>—]|[-–] ", re.sub(r"\b\w{1,4}\. ", "", label))
        opens = line.text.endswith(":") or (line.apart and following and not following.apart)
        # In a list of bare names, the first is no heading.
        listed = following and _is_name(following.text) and label == line.text
        listed = listed and not pattern("cast", "group").fullmatch(label)
        heads = bare and over and opens and not listed and not _is_field_name(label)
        yield Line("heading", label, UNMARKED + 1) if heads else line


def _is_name(text: str) -> bool:
    small = [*data("names")["particles"].split(), *data("outlines")["cast"]["small_words"].split()]
    words = [word.strip("\"“”'‘’") for word in text.split() if word not in small]
    fits = 0 < len(words) <= NAME_WORDS and not re.search(r"[\d:,(?!]|[-–—] |\w{5}\.$", text)
    return fits and not any(word[:1].islower() for word in words)


def _each_named(text: str) -> list[str]:
    """An entry as one line for each person, with the name first."""
    label, colon, rest = text.partition(":") if ":" in text else text.partition(",")
    several = pattern("cast", "group").fullmatch(label) and colon == ":"
    parts = [part.strip() for part in re.split(r",(?![^(]*\))", rest if several else text)]
    names = [part.partition("(")[0].strip() for part in parts]
    if (
        parts[1:]
        and all(map(_is_name, names))
        and (several or (parts[2:] and all(" " in n for n in names)))
    ):
        return parts
    entry = pattern("cast", "entry").fullmatch(rest.strip())
    if entry and _is_name(entry["name"]) and (several or pattern("cast", "part").fullmatch(label)):
        return [f"{entry['name']}: {label.lower()}{entry['rest'] or ''}"]
    pair = re.fullmatch(r"(\w+) (?:and|&) (\w+)( [A-Z]\w+)?(\s*[:,(–—-].*)?", text)
    if pair and _is_name(f"{pair[1]} {pair[2]}") and "Mr" not in pair.groups():
        return [f"{name}{pair[3] or ''}{pair[4] or ''}" for name in (pair[1], pair[2])]
    return [text]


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
    key, _, value = line.text.partition(":")
    return bool(value) and _is_field_name(key)


def _is_field_name(key: str) -> bool:
    known = key.lower() in data("outlines")["cast"]["known"].split()
    return known or bool(pattern("cast", "other_fields").fullmatch(key))


def _people(entries: Sequence[_Entry]) -> Iterator[_Entry]:
    groups = {entry for entry in entries if _is_group(entry)}
    grouping = {
        entry.line.depth for entry in groups if entry.line.sort == "heading" and entry.under
    }
    for entry in entries:
        line = entry.line
        section = line.sort == "heading" and pattern("sections", "notes").fullmatch(line.text)
        if section:
            continue
        # A heading like those of the groups is one too, unless it is over somebody's details.
        like = line.sort == "heading" and line.depth in grouping and not _is_name(line.text)
        if entry in groups or (like and not any(_is_field(one.line) for one in entry.under)):
            # A sentence about the whole group is nobody's entry.
            yield from _people([one for one in entry.under if not _is_remark(one)])
            continue
        # A family may be nested under one of its members.
        kin = [
            one
            for one in entry.under
            if line.sort == "item" and _is_described(entry) and _is_kin(one)
        ]
        yield _Entry(line, [one for one in entry.under if one not in kin])
        yield from _people(kin)


def _is_described(entry: _Entry) -> bool:
    found = pattern("cast", "entry").fullmatch(entry.line.text.rstrip(":"))
    return bool(found and found["rest"])


def _is_kin(entry: _Entry) -> bool:
    found = _naming(entry)
    return bool(found and found["rest"] and " " in found["name"].strip())


def _naming(entry: _Entry) -> re.Match[str] | None:
    """The line's name and description, if it begins with what could be somebody's name."""
    found = pattern("cast", "entry").fullmatch(re.sub(r"(?i)^name\s*:\s*", "", entry.line.text))
    return found if found and _is_name(found["name"]) and not _is_field(entry.line) else None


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
    if any(one.line.sort == "heading" and _is_group(one) for one in entry.under):
        return True
    if (_is_described(entry) and entry.line.sort != "heading") or any(
        _is_field(one.line) for one in entry.under
    ):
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
            key = field[1].lower()
            fields[data("traits")["same"].get(key, key)] = field[2].rstrip(".")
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
    role = re.sub(r"(?i)\((?:dead|absent)\)", "", role)
    role = re.sub(r"\s*[,;.](?:\s*[,;.])+", ",", role)
    return re.sub(r"^(?:is|was) ", "", " ".join(role.split()).strip(" :,;.–—-=>→"))
