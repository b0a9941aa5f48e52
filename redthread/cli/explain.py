from __future__ import annotations

import textwrap

import click

from redthread.checking.explaining import Explanation, explain
from redthread.cli.options import json_option
from redthread.cli.output import say, say_json, say_table
from redthread.phrasing import shortened
from redthread.store.plugin_sets import installed_registry


@click.command()
@click.argument("kind_id", metavar="[KIND]", required=False)
@json_option
def command(kind_id: str | None, as_json: bool) -> None:
    """Say what a KIND of finding is, why it matters and how it is repaired; or list them all."""
    registry = installed_registry()
    if kind_id is None and as_json:
        kinds = registry.kinds.values()
        say_json({"kinds": [{"id": k.id, "severity": k.severity, "name": k.name} for k in kinds]})
    elif kind_id is None:
        say_table((k.id, k.severity, k.name) for k in registry.kinds.values())
    elif as_json:
        say_json(_as_json(explain(kind_id, registry)))
    else:
        _show(explain(kind_id, registry))


def _as_json(explanation: Explanation) -> dict[str, object]:
    fields = ("id", "name", "severity", "scope", "what", "why", "false_alarm", "by_eye")
    of_kind = {name: getattr(explanation.kind, name) for name in fields}
    return of_kind | {"example": explanation.example, "rungs": explanation.rungs}


def _show(explanation: Explanation) -> None:
    kind = explanation.kind
    say(f"{kind.id}: {kind.severity}, spans a {kind.scope}", bold=True)
    parts = {
        "Called": kind.name,
        "What": kind.what,
        "Why": kind.why,
        "Example": explanation.example,
        "A good novelist would trip it with": kind.false_alarm,
        "To verify by eye": kind.by_eye,
        "Rungs, cheapest first": ", ".join(explanation.rungs) or "none; it only advises",
        "From": f"the check {explanation.check} of {explanation.distribution}",
    }
    for label, words in parts.items():
        if words:
            say(f"\n{label}:")
            say(textwrap.indent(textwrap.fill(shortened(words, 600), 78), "  "))
