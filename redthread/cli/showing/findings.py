"""Show the findings that an author's command has to tell of."""

from __future__ import annotations

import shlex
from pathlib import Path

from redthread.checking.conflicts import Conflicts
from redthread.checking.waivers import finding_id
from redthread.cli.output import say
from redthread.phrasing import counted, shortened
from redthread_core import Finding
from redthread_core.verdict import AUTHORSHIP, Verdict


def show_finding(finding: Finding, label: str = "") -> None:
    say(f"  {label or finding.severity} {finding.kind}: {finding.message} [{finding_id(finding)}]")
    say(f"    scene {finding.scene}: {shortened(finding.quote)}")
    for other in finding.related:
        say(f"    {f'scene {other.scene}' if other.scene else 'given'}: {shortened(other.quote)}")


def show_refusal(verdict: Verdict) -> None:
    for finding in {finding_id(finding): finding for finding in verdict.blocking}.values():
        show_finding(finding)
    for status in verdict.failed:
        say(f"  {status.id} failed: {status.reason}")


def show_authorship(folder: Path, verdict: Verdict) -> None:
    """The grave findings in the author's own words, and a count of the rest."""
    own = [waived.finding for waived in verdict.waived if waived.reason == AUTHORSHIP]
    grave = [finding for finding in own if finding.blocks or finding.kind.startswith("continuity_")]
    for finding in grave:
        show_finding(finding, "waived by authorship:")
    clashing = {f.quote for f in grave if f.kind.startswith("continuity_")}
    for fact in (fact for fact in verdict.facts if fact.quote in clashing):
        pin = shlex.join(("fact", "pin", str(folder), fact.subject, fact.predicate, fact.object))
        say(f"  The earlier statement still stands. To make yours stand: redthread {pin}")
    if minor := len(own) - len(grave):
        say(f"  {counted(minor, 'minor finding')} waived by authorship.")


def show_conflicts(folder: Path, conflicts: Conflicts) -> None:
    if found := conflicts.findings:
        scenes = sorted({finding.scene for finding in found})
        say(
            f"Now in conflict: {'scenes' if scenes[1:] else 'scene'} {', '.join(map(str, scenes))}",
            bold=True,
        )
        for finding in found:
            show_finding(finding)
        say(f"Edit and `sync` again, or: redthread rewrite {folder} --scene {scenes[0]}")
    elif conflicts.compared:
        say("No written scene is found to conflict with the change.")
