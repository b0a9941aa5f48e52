"""Results to stdout, progress to stderr. Text from users and models stays text."""

from __future__ import annotations

import io
import json
import re
import sys
import time
from collections.abc import Iterable, Sequence

import click

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def prepare_streams() -> None:
    """A console that cannot show a character gets an escape, and not a crash."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "", *, bold: bool = False, colour: str | None = None) -> None:
    line = printable(text)
    click.echo(click.style(line, bold=bold, fg=colour) if bold or colour else line)


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def log(text: str) -> None:
    warn(f"{time.strftime('%H:%M:%S')}  {text}")


def say_json(data: object) -> None:
    click.echo(json.dumps(data, indent=2))


def table(rows: Iterable[Sequence[object]], indent: str = "") -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def say_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    for line in table(rows, indent):
        say(line)


def shortened(text: str, limit: int = 160) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
