"""What the author hands to the planner on the command line, as text or as files."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from redthread.cli.options import PATH, Command, stacked
from redthread.cli.output import warn
from redthread.manuscript.plain import unwrapped
from redthread.manuscript.reading import read_as_markdown
from redthread.planning.cast_list import read_cast
from redthread.planning.outline import Outline, read_outline
from redthread.planning.typed import lines_of
from redthread.planning.wishes import Wishes, as_sequel
from redthread.resources import data
from redthread.run.folder import Run
from redthread.run.toml_files import did_you_mean
from redthread_core import InputError, Text, count_words

#: The premise and the notes go into every brief, so each has a limit.
MOST_WORDS = 2000
SAMPLE_WORDS = 250


def text_or_file(argument: str, what: str) -> str:
    if os.path.isfile(argument):
        return read_as_markdown(Path(argument))
    if os.path.isdir(argument) or re.fullmatch(r"\S+\.(txt|md|docx|odt|rtf)", argument):
        raise InputError(f"there is no file {argument}. Give a file, or the {what} in quotes.")
    return argument


def within_limit(text: str, what: str) -> str:
    if not 0 < count_words(text) <= MOST_WORDS:
        raise InputError(f"the {what} must have from 1 to {MOST_WORDS:,} words.")
    return text.strip()


def outline_from(argument: str | None) -> Outline:
    if argument is None:
        return Outline()
    outline = read_outline(text_or_file(argument, "outline"))
    if not outline.scenes:
        raise InputError(
            "the outline has no scenes. Give each scene a line, a bullet or a heading."
        )
    return outline


def _entries(arguments: Sequence[str], what: str) -> tuple[str, ...]:
    """One for each line or bullet."""
    lines = (line for given in arguments for line in lines_of(text_or_file(given, what)))
    return tuple(line.text for line in lines if line.sort != "heading")


def _banned(arguments: Sequence[str]) -> tuple[str, ...]:
    """A file may hold them one to a line, or between commas."""
    listed = (line for given in arguments for line in text_or_file(given, "phrase").split("\n"))
    bare = (re.sub(r"^\s*(?:[-*+•]|\d+[.)])\s+", "", line) for line in listed if line[:1] != "#")
    phrases = (p for line in bare for p in (line.split(",") if line.count(",") > 1 else [line]))
    return tuple(dict.fromkeys(filter(None, (phrase.strip(' \t"“”,') for phrase in phrases))))


def _sample(argument: str) -> str:
    text = Text(unwrapped(re.sub(r"(?m)^#.*", "", text_or_file(argument, "sample"))))
    if not text.words:
        raise InputError("the voice sample is empty.")
    if text.word_count <= SAMPLE_WORDS:
        return text.raw
    warn(
        f"The voice sample is cut to its first {SAMPLE_WORDS} words, since every brief carries it."
    )
    return text.raw[
        : text.sentence_at(text.word_starts[: SAMPLE_WORDS + 1][-1]).start or 1500
    ].strip()


def _one_of(typed: str | None, option: str, choices: dict[str, str]) -> str:
    said = re.sub(
        r"[\s-]*(?:person|tense)\b.*|\s+(?:limited|omniscient)", "", (typed or "").strip().lower()
    )
    if said and said not in choices:
        raise InputError(
            f"{option} cannot be {typed!r}; {did_you_mean(said, dict.fromkeys(choices.values()))}"
        )
    return choices.get(said, "")


def _language(typed: str | None) -> str:
    codes = {name.lower(): code for code, name in data("languages")["names"].items()}
    said = (typed or "").strip().replace("_", "-")
    if re.fullmatch(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*", said):
        return said[:2].lower() + said[2:]
    return _one_of(typed, "--language", codes)


def _wishes(premise: str, given: dict[str, Any]) -> Wishes:
    outline = outline_from(given["outline"])
    notes = (*_entries(given["notes"], "notes"), *outline.notes)
    if notes:
        within_limit(" ".join(notes), "notes")
    listed = [read_cast(lines_of(text_or_file(cast, "cast"))) for cast in given["cast"]]
    cast = {c.name.casefold(): c for people in (read_cast(outline.cast), *listed) for c in people}
    persons = {"first": "first", "third": "third", "1st": "first", "3rd": "third"}
    wishes = Wishes(
        within_limit(text_or_file(premise, "premise"), "premise"),
        title=given["title"] or outline.title,
        author=given["author"] or "",
        notes=notes,
        ending=" ".join(_entries([given["ending"] or ""], "ending")),
        cast=tuple(cast.values()),
        outline=outline.scenes,
        person=_one_of(given["pov"], "--pov", persons),
        tense=_one_of(given["tense"], "--tense", {"past": "past", "present": "present"}),
        language=_language(given["language"]),
        banned=_banned(given["ban"]),
        samples=tuple(map(_sample, given["sample"])),
    )
    return as_sequel(wishes, Run(given["sequel_to"]).book) if given["sequel_to"] else wishes


_OPTIONS: dict[str, dict[str, Any]] = {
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
}


def wishes_options(function: Command) -> Command:
    """Add the premise and everything else that the author may supply, passed on as `wishes`."""

    @stacked(
        click.argument("premise"),
        *(
            click.option(f"--{name.replace('_', '-')}", **{"metavar": "FILE|TEXT", **settings})
            for name, settings in _OPTIONS.items()
        ),
    )
    @wraps(function)
    def with_wishes(premise: str, **arguments: Any) -> Any:
        given = {name: arguments.pop(name) for name in _OPTIONS}
        return function(wishes=_wishes(premise, given), **arguments)

    return with_wishes
