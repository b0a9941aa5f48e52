from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.findings import show_conflicts
from redthread.cli.options import run_argument
from redthread.cli.output import say
from redthread.plugin_sets import load_registry
from redthread.resources import data
from redthread.run.folder import Run
from redthread.steering import corrections
from redthread_core.runner import Runner


def _show_effects(run: Run) -> None:
    show_conflicts(run, Runner(load_registry(run)), 0)


@click.group()
def command() -> None:
    """Correct the ledger. `redthread ledger RUN` shows what is in it."""


@command.command()
@run_argument
@click.argument("subject")
@click.argument("predicate")
@click.argument("value")
@click.option("--scene", type=click.IntRange(0), metavar="N", help="True from the end of scene N.")
def pin(folder: Path, subject: str, predicate: str, value: str, scene: int | None) -> None:
    """State a fact that outranks the prose, such as: Ana eyes brown

    Use the predicate that `ledger` shows, such as eyes, hair, age, scar or status.
    """
    run = Run(folder)
    with run.changing(f"fact pin {subject} {predicate} {value}"):
        known = {*run.book.ledger().subjects(), *(c.name for c in run.book.plan.story.cast)}
        compared = data("traits")["compared"]
        usual = {*compared, *(fact.predicate for fact in run.book.ledger())}
        fact = corrections.pin(run.book, subject, predicate, value, scene)
        when = f"from the end of scene {fact.scene}" if fact.scene else "for the whole book"
        say(f"Pinned {fact.id}, {when}: {fact.subject}, {fact.predicate}: {fact.object}")
        if fact.subject.partition("'s ")[0] not in known:
            say(f"{fact.subject} is new to the ledger. If that is a slip: redthread undo {folder}")
        if fact.predicate not in usual:
            say(
                f"Briefs will carry it, but no check knows {fact.predicate!r}. They know: "
                f"{', '.join(compared)}."
            )
        _show_effects(run)


@command.command()
@run_argument
@click.argument("fact_id", metavar="ID")
def retract(folder: Path, fact_id: str) -> None:
    """Take a fact out of the ledger, by the ID that `ledger` shows. The prose is not changed."""
    run = Run(folder)
    with run.changing(f"fact retract {fact_id}"):
        fact = corrections.retract(run.book, fact_id)
        say(f"Retracted: {fact.subject}, {fact.predicate}: {fact.object}")
        _show_effects(run)


@command.command()
@run_argument
@click.argument("name")
@click.argument("entity")
def alias(folder: Path, name: str, entity: str) -> None:
    """Say that NAME means ENTITY, such as: "the pilot" Ana"""
    run = Run(folder)
    with run.changing(f"fact alias {name} {entity}"):
        say(f"{name} now means {corrections.alias(run.book, name, entity)}.")
        _show_effects(run)
