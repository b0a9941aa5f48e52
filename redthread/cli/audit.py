from __future__ import annotations

from pathlib import Path

import click
from attrs import asdict

from redthread.api.project import Project
from redthread.cli.options import json_option, run_argument
from redthread.cli.output import say_json, warn
from redthread.cli.showing.plans import show_audit


@click.command()
@run_argument
@click.option("--fix", is_flag=True, help="Make the repairs that are unambiguous.")
@json_option
def command(folder: Path, fix: bool, as_json: bool) -> int:
    """Check RUN's plan. Needs no model."""
    audit = Project(folder).audit(fix=fix)
    for step in audit.mended:
        warn(f"Mended {step.kind} ({step.rung}): {step.reason}")
    if as_json:
        checks = [
            asdict(status) | {"confirms_scheduler": status.id in audit.confirming_scheduler}
            for status in audit.verdict.checks
        ]
        findings = [
            {"kind": f.kind, "severity": f.severity, "message": f.message, "scene": f.scene or None}
            for f in audit.findings
        ]
        say_json({"checks": checks, "findings": findings})
    else:
        show_audit(audit)
    return 0 if audit.passes else 1
