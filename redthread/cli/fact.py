from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import run_argument
from redthread.cli.output import say
from redthread.cli.showing.findings import show_conflicts
from redthread.editing.corrections import compared_predicates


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
    pinned = Project(folder).fact_pin(subject, predicate, value, scene=scene)
    fact = pinned.fact
    when = f"from the end of scene {fact.scene}" if fact.scene else "for the whole book"
    say(f"Pinned {fact.id}, {when}: {fact.subject}, {fact.predicate}: {fact.object}")
    if pinned.subject_is_new:
        say(f"{fact.subject} is new to the ledger. If that is a slip: redthread undo {folder}")
    if pinned.predicate_is_new:
        known = ", ".join(compared_predicates())
        say(f"Briefs will carry it, but no check knows {fact.predicate!r}. They know: {known}.")
    show_conflicts(folder, pinned.conflicts)


@command.command()
@run_argument
@click.argument("fact_id", metavar="ID")
def retract(folder: Path, fact_id: str) -> None:
    """Take a fact out of the ledger, by the ID that `ledger` shows. The prose is not changed."""
    retracted = Project(folder).fact_retract(fact_id)
    fact = retracted.fact
    say(f"Retracted: {fact.subject}, {fact.predicate}: {fact.object}")
    show_conflicts(folder, retracted.conflicts)


@command.command()
@run_argument
@click.argument("name")
@click.argument("entity")
def alias(folder: Path, name: str, entity: str) -> None:
    """Say that NAME means ENTITY, such as: "the pilot" Ana"""
    aliased = Project(folder).fact_alias(name, entity)
    say(f"{name} now means {aliased.entity}.")
    show_conflicts(folder, aliased.conflicts)
