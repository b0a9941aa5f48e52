from __future__ import annotations

from pathlib import Path

import click
from attrs import asdict

from redthread.cli.options import json_option, run_argument
from redthread.cli.output import counted, say, say_json, shortened
from redthread.run.folder import Run
from redthread.steering.corrections import known_entity
from redthread_core import Fact, FactKind, Ledger, Source


def _superseded(fact: Fact, ledger: Ledger) -> bool:
    vouched = fact.source in (Source.NARRATOR, Source.AUTHOR)
    return (
        fact.kind is FactKind.STATE
        and vouched
        and ledger.current(fact.subject, fact.predicate) is not fact
    )


def _show(fact: Fact, ledger: Ledger) -> None:
    notes = [fact.kind, fact.speaker or fact.source, *["superseded"] * _superseded(fact, ledger)]
    where = f"scene {fact.scene}" if fact.scene else "before the book"
    say(
        f"{fact.id}  {where}  {fact.subject}, {fact.predicate}: {fact.object}  ({', '.join(notes)})"
    )
    if fact.quote:
        say(f"          {shortened(fact.quote)}")


@click.command()
@run_argument
@click.option("--entity", metavar="NAME", help="Only this person or thing, by any alias.")
@click.option("--kind", type=click.Choice([kind.value for kind in FactKind]))
@click.option("--scene", type=click.IntRange(0), metavar="N", help="Only what scene N established.")
@click.option(
    "--as-of", type=click.IntRange(0), metavar="N", help="As it stood when scene N ended."
)
@click.option("--knows", is_flag=True, help="Who knows what, by person.")
@json_option
def command(
    folder: Path,
    entity: str | None,
    kind: str | None,
    scene: int | None,
    as_of: int | None,
    knows: bool,
    as_json: bool,
) -> None:
    """Show the facts in RUN's ledger, each with the words that establish it."""
    book = Run(folder).book
    ledger = book.ledger() if as_of is None else book.ledger().as_of(as_of)
    entity = known_entity(book, entity) if entity else None
    facts = [
        fact
        for fact in ledger
        if entity in (None, fact.subject, fact.subject.partition("'s ")[0])
        and (FactKind.KNOWLEDGE if knows else kind) in (None, fact.kind)
        and scene in (None, fact.scene)
    ]
    if knows:
        facts.sort(key=lambda fact: fact.subject)
    if as_json:
        say_json(
            {
                "facts": [
                    {"id": f.id, **asdict(f), "superseded": _superseded(f, ledger)} for f in facts
                ]
            }
        )
        return
    for fact in facts:
        _show(fact, ledger)
    say(f"{counted(len(facts), 'fact')}.")
