from __future__ import annotations

from pathlib import Path

import click
from attrs import asdict

from redthread.cli.options import json_option, run_argument
from redthread.cli.output import say, say_json, shortened
from redthread.run.folder import Run


@click.command()
@run_argument
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Show the facts in RUN's ledger, each with the words that establish it."""
    facts = list(Run(folder).book.ledger())
    if as_json:
        say_json({"facts": [{"id": fact.id, **asdict(fact)} for fact in facts]})
        return
    for fact in facts:
        say(f"scene {fact.scene}: {fact.subject}, {fact.predicate}: {fact.object} ({fact.kind})")
        say(f"    {shortened(fact.quote)}")
    say(f"{len(facts)} facts.")
