from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.options import json_option, run_argument
from redthread.cli.output import counted, say, say_json, warn
from redthread.plugin_sets import load_registry
from redthread.run.folder import Run
from redthread.run.revisions import revise
from redthread_core.plan_ladder import mend
from redthread_core.registry import Registry
from redthread_core.runner import Runner
from redthread_core.verdict import Verdict


def show_audit(verdict: Verdict, registry: Registry) -> None:
    for finding in verdict.findings:
        where = f"scene {finding.scene}" if finding.scene else "plan"
        say(f"{where}: {finding.severity} {finding.kind}: {finding.message}")
    for status in verdict.checks:
        if status.status != "ran":
            say(f"{status.id} {status.status}: {status.reason}")
    counts = f"{counted(len(verdict.findings), 'finding')}, {len(verdict.blocking)} blocking"
    say(f"Audit: {counts}; {verdict.tally}.")
    confirming = ", ".join(check.id for check in registry.checks if check.confirms_scheduler)
    say(f"On an unedited plan, these only confirm the scheduler: {confirming}.")


@click.command()
@run_argument
@click.option("--fix", is_flag=True, help="Make the repairs that are unambiguous.")
@json_option
def command(folder: Path, fix: bool, as_json: bool) -> int:
    """Check RUN's plan. Needs no model."""
    run = Run(folder)
    registry = load_registry(run)
    if fix:
        with run.changing("audit --fix"):
            mended, steps = mend(run.book.plan, Runner(registry))
            if steps:
                revise(run, mended, "audit --fix")
        for step in steps:
            warn(f"Mended {step.kind} ({step.rung}): {step.reason}")
    verdict = Runner(registry).audit(run.book.plan)
    if as_json:
        confirming = {check.id for check in registry.checks if check.confirms_scheduler}
        checks = [
            {
                "id": s.id,
                "status": s.status,
                "reason": s.reason,
                "confirms_scheduler": s.id in confirming,
            }
            for s in verdict.checks
        ]
        findings = [
            {"kind": f.kind, "severity": f.severity, "message": f.message, "scene": f.scene or None}
            for f in verdict.findings
        ]
        say_json({"checks": checks, "findings": findings})
    else:
        show_audit(verdict, registry)
    return 0 if verdict.passes else 1
