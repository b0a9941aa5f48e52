"""Show a plan's audit, and how it has changed."""

from __future__ import annotations

from redthread.checking.audit import Audit, AuditError
from redthread.cli.output import say
from redthread.phrasing import counted
from redthread.planning.outline import scene_lines
from redthread_core import Plan
from redthread_core.errors import GateError


def show_audit(audit: Audit) -> None:
    verdict = audit.verdict
    for finding in verdict.findings:
        where = f"scene {finding.scene}" if finding.scene else "plan"
        say(f"{where}: {finding.severity} {finding.kind}: {finding.message}")
    for status in verdict.checks:
        if status.status != "ran":
            say(f"{status.id} {status.status}: {status.reason}")
    counts = f"{counted(len(verdict.findings), 'finding')}, {len(verdict.blocking)} blocking"
    say(f"Audit: {counts}; {verdict.tally}.")
    confirming = ", ".join(audit.confirming_scheduler)
    say(f"On an unedited plan, these only confirm the scheduler: {confirming}.")


def show_failed_audit(error: GateError) -> None:
    if isinstance(error, AuditError):
        show_audit(error.audit)


def show_difference(old: Plan, new: Plan) -> None:
    for number, spec in enumerate(new.scenes, 1):
        was = scene_lines(old.scenes[old.numbers[spec.id] - 1]) if spec.id in old.numbers else []
        if was != (now := scene_lines(spec)):
            say(f"Scene {number}", bold=True)
            for sign, colour, lines, others in (("-", "red", was, now), ("+", "green", now, was)):
                for line in (line for line in lines if line not in others):
                    say(f"  {sign} {line.removeprefix('- ')}", colour=colour)
