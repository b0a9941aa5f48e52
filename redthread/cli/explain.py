from __future__ import annotations

import textwrap

import click

from redthread.cli.options import json_option
from redthread.cli.output import say, say_json, say_table, shortened
from redthread.run.toml_files import did_you_mean
from redthread_core import InputError
from redthread_core.plugins import discover
from redthread_core.registry import Registry


@click.command()
@click.argument("kind_id", metavar="[KIND]", required=False)
@json_option
def command(kind_id: str | None, as_json: bool) -> None:
    """Say what a KIND of finding is, why it matters and how it is repaired; or list them all."""
    registry = Registry(discover())
    if kind_id is None:
        say_table((k.id, k.severity, shortened(k.what, 70)) for k in registry.kinds.values())
        return
    kind = registry.kinds.get(kind_id.lower().replace("-", "_"))
    if kind is None:
        raise InputError(f"there is no kind {kind_id!r}; {did_you_mean(kind_id, registry.kinds)}")
    check = next(check for check in registry.checks if kind in check.kinds)
    case = next((case for case in check.cases if case.kind == kind.id), None)
    rungs = [rung.id for rung in registry.rungs if rung.takes(kind)]
    repaired = kind.severity.blocks or kind.best_effort or check.judges_plan
    parts = {
        "what": kind.what,
        "why": kind.why,
        "example": (case.text or case.note or "(an empty text)") if case else "",
        "a good novelist would trip it with": kind.false_alarm,
        "to verify by eye": kind.by_eye,
    }
    if as_json:
        identity = {"id": kind.id, "severity": kind.severity, "scope": kind.scope}
        words = dict(
            zip(("what", "why", "example", "false_alarm", "by_eye"), parts.values(), strict=True)
        )
        say_json(identity | words | {"rungs": rungs if repaired else []})
        return
    say(f"{kind.id}: {kind.severity}, spans a {kind.scope}", bold=True)
    parts["rungs, cheapest first"] = (
        ", ".join(rungs) if repaired and rungs else "none; it only advises"
    )
    parts["from"] = f"the check {check.id} of {registry.owner(check).distribution}"
    for label, words_said in parts.items():
        if words_said:
            say(f"\n{label.capitalize()}:")
            say(textwrap.indent(textwrap.fill(shortened(words_said, 600), 78), "  "))
