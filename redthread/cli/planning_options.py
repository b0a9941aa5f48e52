"""The options that `plan` and `book` share."""

from __future__ import annotations

from functools import wraps
from typing import Any

import click

from redthread.cli.options import PATH, Command, stacked, text_or_file

_TEXT_OR_FILE = "FILE|TEXT"
_MATERIAL: dict[str, dict[str, Any]] = {
    "outline": {"help": "Your scenes, in order, as a list or under headings."},
    "cast": {"multiple": True, "help": "Your characters, as `Name: who they are`."},
    "notes": {"multiple": True, "help": "What the planner and the writer must bear in mind."},
    "ending": {"help": "How the book ends."},
    "sample": {"multiple": True, "help": "Prose in the voice that you want."},
    "ban": {"multiple": True, "help": "A phrase that must not appear, or a file of them."},
    "pov": {"metavar": "first|third", "help": "The person that it is told in."},
    "tense": {"metavar": "past|present"},
    "language": {"metavar": "NAME", "help": "A name or a code, such as French or fr."},
    "title": {"metavar": "TEXT"},
    "author": {"metavar": "NAME", "help": "For the title page."},
    "sequel_to": {"type": PATH, "metavar": "RUN", "help": "Start from its cast and ledger."},
    "encoding": {"metavar": "NAME", "help": "The text files' encoding; else guessed."},
}


def _resolved(name: str, value: Any) -> Any:
    """An option's value, with each argument that names a file made a `Path`."""
    if value is None or "metavar" in _MATERIAL[name]:
        return value
    what = "phrase" if name == "ban" else name
    if isinstance(value, tuple):
        return [text_or_file(one, what) for one in value]
    return text_or_file(value, what)


def planning_options(function: Command) -> Command:
    """Pass on `folder`, `premise`, `words` and `seed`, and the other options as `material`."""

    @stacked(
        click.argument("premise"),
        click.option(
            "--out", "folder", metavar="RUN", type=PATH, required=True, help="A new folder."
        ),
        click.option(
            "--words", type=click.IntRange(100, 1_000_000), required=True, help="The length."
        ),
        click.option("--seed", type=int, help="Random unless given; it is kept in the settings."),
        *(
            click.option(f"--{name.replace('_', '-')}", **{"metavar": _TEXT_OR_FILE, **settings})
            for name, settings in _MATERIAL.items()
        ),
    )
    @wraps(function)
    def with_material(premise: str, **arguments: Any) -> Any:
        material = {name: _resolved(name, arguments.pop(name)) for name in _MATERIAL}
        return function(premise=text_or_file(premise, "premise"), material=material, **arguments)

    return with_material
