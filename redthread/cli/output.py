"""Results to stdout, progress to stderr. Text from users and models stays text."""

from __future__ import annotations

import io
import json
import os
import re
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def prepare_streams() -> None:
    """A console that cannot show a character gets an escape, and not a crash."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


class _StatusLine:
    """The last line of a terminal, which is wiped before anything else is written."""

    def __init__(self) -> None:
        self.lock, self._width = threading.RLock(), 0
        #: Whether a question waits on that line for its answer.
        self.is_taken = False

    def show(self, text: str) -> None:
        with self.lock:
            if not self.is_taken:
                line = printable(" ".join(text.splitlines()))[: shutil.get_terminal_size()[0] - 1]
                _write(f"\r{line:{self._width}}", err=True)
                self._width = len(line)

    def clear(self) -> None:
        with self.lock:
            if self._width:
                _write(f"\r{'':{self._width}}\r", err=True)
                self._width = 0


status_line = _StatusLine()


def emit(text: str, *, err: bool = False) -> None:
    with status_line.lock:
        status_line.clear()
        _write(text, err)
        status_line.is_taken = not text.endswith("\n")


def agrees(question: str) -> bool:
    """With nobody there to answer, the answer is no."""
    emit("", err=True)
    return sys.stdin.isatty() and click.confirm(question, err=True)


def _write(text: str, err: bool) -> None:
    """If the reader has closed the pipe, go on in silence, so that the exit code stays true."""
    try:
        click.echo(text, nl=False, err=err)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), (sys.stderr if err else sys.stdout).fileno())


def say(text: str = "", *, bold: bool = False, colour: str | None = None) -> None:
    line = printable(text)
    emit((click.style(line, bold=bold, fg=colour) if bold or colour else line) + "\n")


def warn(text: str) -> None:
    emit(printable(text) + "\n", err=True)


def log(text: str) -> None:
    warn(f"{time.strftime('%H:%M:%S')}  {text}")


def say_json(data: object) -> None:
    emit(json.dumps(data, indent=2) + "\n")


def say_kept(paths: Iterable[Path | None]) -> None:
    for line in kept_lines(*paths):
        say(line)


def kept_lines(*paths: Path | None) -> list[str]:
    return [f"The file that was replaced is kept in {path}" for path in paths if path]


def table(rows: Iterable[Sequence[object]], indent: str = "") -> list[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def say_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    for line in table(rows, indent):
        say(line)
