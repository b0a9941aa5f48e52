"""Show a plan's audit, and how it has changed."""

from __future__ import annotations

import re

from redthread.checking.audit import Audit, AuditError
from redthread.cli.output import say
from redthread.phrasing import counted
from redthread.planning.document import scene_lines, story_sections
from redthread.planning.views import views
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
    before, after = story_sections(old), story_sections(new)
    for heading in before | after:
        _show_lines(heading, before.get(heading, []), after.get(heading, []))
    earlier = {view.spec.id: view for view in views(old, old.numbers.values())}
    for view in views(new, new.numbers.values()):
        was = scene_lines(earlier[view.spec.id], old.story) if view.spec.id in earlier else []
        _show_lines(f"Scene {view.number}", was, scene_lines(view, new.story))


def _show_lines(heading: str, was: list[str], now: list[str]) -> None:
    was, now = (
        [re.sub(r"^\s*(?:-|\d+\.) ", "", line) for line in one if line] for one in (was, now)
    )
    if was != now:
        say(heading, bold=True)
        for sign, colour, lines, others in (("-", "red", was, now), ("+", "green", now, was)):
            for line in (line for line in lines if line not in others):
                say(f"  {sign} {line}", colour=colour)
