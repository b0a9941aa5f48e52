from __future__ import annotations

from pathlib import Path

import click
from attrs import asdict

from redthread.api.project import Project
from redthread.cli.options import json_option, run_argument
from redthread.cli.output import say, say_json
from redthread.memory.ledger import LedgerEntry
from redthread.phrasing import counted, shortened
from redthread_core import FactKind


def _show(entry: LedgerEntry) -> None:
    fact = entry.fact
    notes = [fact.kind, fact.speaker or fact.source, *["superseded"] * entry.superseded]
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
    kind = FactKind.KNOWLEDGE if knows else kind
    entries = list(Project(folder).ledger(entity=entity, kind=kind, scene=scene, as_of=as_of))
    if knows:
        entries.sort(key=lambda entry: entry.fact.subject)
    if as_json:
        facts = [{"id": e.fact.id, **asdict(e.fact), "superseded": e.superseded} for e in entries]
        say_json({"facts": facts})
        return
    for entry in entries:
        _show(entry)
    say(f"{counted(len(entries), 'fact')}.")
