from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import click

from redthread.api.manuscripts import bible
from redthread.checking.bible import Bible
from redthread.cli.full_speed import at_full_speed
from redthread.cli.options import PATH, json_option, reading_options
from redthread.cli.output import log, say, say_json
from redthread.cli.progress import logging_monitor
from redthread.memory.bible.sheets import Sheet, in_words, is_guess
from redthread.memory.bible.sorting import HEADINGS
from redthread.phrasing import counted, ranges, shortened
from redthread_core import Fact

#: Without --all: the people who get a sheet, their facts, and the names of each sort that follow.
SHEETS, FACTS_EACH, NAMES = 12, 5, 30


def _show_fact(fact: Fact, words: str, book: Bible) -> None:
    review = book.review
    place = (
        review.place(fact.scene, fact.start).rpartition(os.sep)[2] if fact.quote else "your word"
    )
    say(f"    {words}  ({place})")
    if fact.quote:
        say(f"        {shortened(review.shown(fact.scene, fact.quote))}")


def _show_sheet(sheet: Sheet, book: Bible, everything: bool) -> None:
    entry = sheet.entry
    notes = [entry.pronoun, 'says "I"' * entry.narrator]
    if entry.mentions:
        scenes = f"scene{'s' * (len(entry.scenes) > 1)} {shortened(ranges(entry.scenes))}"
        notes.append(f"{counted(entry.mentions, 'mention')}, in {scenes}")
    say(f"\n  {entry.name}: {'; '.join(filter(None, notes))}", bold=True)
    if entry.aliases:
        say(f"    also {', '.join(entry.aliases)}")
    facts = [fact for fact in (*sheet.ties, *sheet.facts) if everything or not is_guess(fact)]
    for fact in facts[: None if everything else FACTS_EACH]:
        _show_fact(fact, in_words(fact, entry.name), book)


def _show_names(book: Bible, everything: bool) -> None:
    for sort, heading in HEADINGS.items():
        sheets = book.of(sort)
        if sheets:
            say(f"\n{heading} ({len(sheets)})", bold=True)
        full = len(sheets) if everything else SHEETS * (sort == "person")
        for sheet in sheets[:full]:
            _show_sheet(sheet, book, everything)
        if rest := [f"{s.entry.name} ({s.entry.mentions})" for s in sheets[full:]]:
            say("\n" * bool(full) + "  " + ", ".join(rest[:NAMES]) + " …" * bool(rest[NAMES:]))
    say("\n--all gives every sheet, --timeline the dates, and --write a file for you to correct.")


def _show_times(book: Bible) -> None:
    for heading, facts in (("Timeline", book.timeline), ("Remembered", book.flashbacks)):
        say(f"\n{heading} ({len(facts)})", bold=True)
        for fact in facts:
            _show_fact(fact, in_words(fact), book)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@click.option("--all", "everything", is_flag=True, help="Give every name its whole sheet.")
@click.option("--timeline", is_flag=True, help="List the dates, times of day, ages and spans.")
@click.option("--write", is_flag=True, help="Put the names in a file that every check obeys.")
@reading_options
@json_option
def command(
    paths: Sequence[Path],
    everything: bool,
    timeline: bool,
    write: bool,
    encoding: str | None,
    headings: tuple[str, ...],
    as_json: bool,
) -> None:
    """List the people, places, things and times of a manuscript or a run. It needs no model."""
    with at_full_speed():
        book = bible(
            *paths, write=write, encoding=encoding, headings=headings, monitor=logging_monitor()
        )
    if as_json:
        say_json(book.as_json())
    elif timeline or everything or not write:
        say(book.review.title, bold=True)
        if timeline:
            _show_times(book)
        else:
            _show_names(book, everything)
    if book.file:
        (log if as_json else say)(
            f"The names are in {book.file}. Its first lines say how to correct them."
        )
