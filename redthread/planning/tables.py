"""A table of scenes or of people, typed or saved from a spreadsheet, as the list it stands for."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from redthread.resources import data, patterns_in
from redthread_core import InputError

pattern = patterns_in("outlines")
#: A spreadsheet has its headings within this many rows.
TITLE_ROWS = 8
# "# Exported: May" is a comment above the table, and no heading.
_HEADING = re.compile(r"#(?! ?\w+: )")


def as_lists(source: str) -> Iterator[str]:
    """The lines of `source`, with each table's rows as items."""
    lines = [line for line in source.split("\n") if not pattern("around_tables").fullmatch(line)]
    # Above a spreadsheet's headings stand only its title and the like.
    headed = (n for n, line in enumerate(lines[:TITLE_ROWS]) if _delimiter(line) in (",", ";"))
    at = max(
        headed, key=lambda n: sum(map(bool, map(_column, re.split("[,;]", lines[n])))), default=0
    )
    if any(pattern("item").fullmatch(line) or _HEADING.match(line) for line in lines[:at]):
        at = 0
    while at < len(lines):
        if delimiter := _delimiter(lines[at]):
            rows, at = _rows(lines, at, delimiter)
            yield from ("", *_items(rows), "")
        else:
            yield lines[at]
            at += 1


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "|":
        line = line.strip().removeprefix("|").removesuffix("|")
        return [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)]
    return line.split(delimiter)


def _column(heading: str) -> str:
    """What a column of this heading holds, or nothing if the heading is not a usual one."""
    heading = heading.strip(' *_:"')
    columns = data("outlines")["columns"]
    return next((name for name in columns if pattern("columns", name).fullmatch(heading)), "")


def _is_header(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    known = sum(map(bool, map(_column, filled)))
    short = all(len(cell.split()) < 5 for cell in filled)
    return len(filled) > 1 and short and (known > 1 or any(_column(c) == "name" for c in filled))


def _delimiter(line: str) -> str:
    """What parts the cells, if a table begins here. Commas and the like need a row of headings."""
    if line.lstrip().startswith("|"):
        return "|"
    if headed := next((mark for mark in "|\t;," if _is_header(_cells(line, mark))), ""):
        return headed
    return "\t" if re.match(r"\w.*\w\t+\S", line) and not pattern("item").fullmatch(line) else ""


def _rows(lines: Sequence[str], start: int, delimiter: str) -> tuple[list[list[str]], int]:
    """A table's rows, and the line after it."""
    if delimiter == "|":
        end = next(
            (n for n in range(start, len(lines)) if lines[n].strip() and "|" not in lines[n]),
            len(lines),
        )
        kept = (line for line in lines[start:end] if not pattern("rule").fullmatch(line))
        return [_cells(line, "|") for line in kept], end
    # Tabs that line columns up may come several at a time.
    lined_up = "\t\t" in lines[start].strip()
    rest = (re.sub("\t+", "\t", line) if lined_up else line for line in lines[start:])
    reader = csv.reader((f"{line}\n" for line in rest), delimiter=delimiter, skipinitialspace=True)
    rows, end = list[list[str]](), start
    try:
        for row in reader:
            if len(row) == 1 and rows and (row[0].startswith("#") or row[0].endswith(":")):
                break
            rows.append(row)
            end = start + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"line {start + reader.line_num} of the table cannot be read: {error}."
        ) from None
    return rows, end


def _is_pair(row: Sequence[str]) -> bool:
    return len(row) == 2


def _is_one_persons(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the headings run down the first of two columns."""
    filled = [row for row in rows if any(row)]
    known = [row for row in filled if _column(row[0]) in ("name", "role", "trait", "sex")]
    return all(map(_is_pair, filled)) and len(known) > 1 and not _column(filled[0][1])


def _items(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    headings: list[str] = []
    chapter = ""
    if _is_one_persons(rows):
        for key, value in (
            (key.strip(" *:"), value.strip()) for key, value in filter(_is_pair, rows)
        ):
            yield f"- {value}" if _column(key) == "name" else f"  - {key}: {value}"
        return
    for row in rows:
        cells = [" ".join(cell.replace("<br>", " ").split()) for cell in row]
        if _is_header(cells) and (not headings or all(map(_column, filter(None, cells)))):
            headings = [cell.strip(" *_:") for cell in cells]
            if not {"name", "scene", "summary", "chapter"} & set(map(_column, headings)):
                headings = ["Name" if cell.lower() == "who" else cell for cell in headings]
            continue
        if headings[1:] and not any(cells[1:]) and pattern("part").fullmatch("".join(cells)):
            continue
        named = [*headings, *[""] * len(cells)]
        filled = [
            (_column(key), key, cell) for key, cell in zip(named, cells, strict=False) if cell
        ]
        columns = set(map(_column, headings))
        if not re.search(r"\w", "".join(cells)) or filled[0][2].lower() in ("total", "totals"):
            continue
        if not headings:
            yield "- " + ": ".join(
                cell for cell in cells if not pattern("count").fullmatch(cell) and cell
            )
        elif (
            "name" in columns
            and not columns & {"scene", "chapter"}
            and ("role" in columns or "viewpoint" not in columns)
        ):
            yield from _person(filled)
        else:
            own = next((cell for column, _, cell in filled if column == "chapter"), chapter)
            own = normalize("NFKC", own).removesuffix(".0")
            if own != chapter:
                yield f"## Chapter {own}" if pattern("count").fullmatch(own) else f"## {own}"
            chapter = own
            yield from _scene(filled)


def _person(cells: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    name = " ".join(cell for column, _, cell in cells if column in ("name", "surname"))
    traits = data("outlines")["cast"]["known"].split()
    same, described, fields = data("traits")["same"], [], []
    for column, key, cell in cells:
        if same.get(key.lower(), key.lower()) in traits and column not in ("role", "summary"):
            fields.append(f"  - {key}: {cell}")
        elif column == "sex":
            described.append(data("outlines")["pronoun_of"].get(cell.lower(), cell))
        elif column not in ("name", "surname", "number"):
            described.append(cell)
    if not name:
        raise InputError(f"the row of the cast that begins {cells[0][2][:60]!r} has no name.")
    yield from (f"- {name}: {', '.join(described)}".rstrip(": "), *fields)


def _scene(cells: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    fields = data("outlines")["fields"]
    told = [
        cell
        for wanted in ("summary", "scene", "title", "name", "")
        for column, _, cell in cells
        if column == wanted and not pattern("count").fullmatch(cell)
    ]
    stated = [
        f"  - {fields[column][0]}: {cell}"
        for column, _, cell in cells
        if column in fields and column != "summary"
    ]
    others = (
        cell for column, _, cell in cells if column == "beats" or (not column and " " in cell)
    )
    beats = [f"  - {cell}" for cell in others if cell not in told[:1]]
    yield from [f"- {told[0]}", *stated, *beats] if told else beats
