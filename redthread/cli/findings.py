"""Show the findings that an author's command has to tell of."""

from __future__ import annotations

import shlex
from collections.abc import Iterable
from pathlib import Path

from redthread.checking.waivers import finding_id
from redthread.cli.output import counted, say, shortened
from redthread.run.folder import Run
from redthread.steering.conflicts import conflicts
from redthread_core import Finding
from redthread_core.runner import Runner
from redthread_core.verdict import AUTHORSHIP, Verdict


def show_finding(finding: Finding, label: str = "") -> None:
    say(f"  {label or finding.severity} {finding.kind}: {finding.message} [{finding_id(finding)}]")
    say(f"    scene {finding.scene}: {shortened(finding.quote)}")
    for other in finding.related:
        say(f"    {f'scene {other.scene}' if other.scene else 'given'}: {shortened(other.quote)}")


def show_refusal(verdict: Verdict) -> None:
    for finding in verdict.blocking:
        show_finding(finding)
    for status in verdict.failed:
        say(f"  {status.id} failed: {status.reason}")


def show_authorship(run: Run, verdict: Verdict) -> None:
    """The grave findings in the author's own words, and a count of the rest."""
    own = [waived.finding for waived in verdict.waived if waived.reason == AUTHORSHIP]
    grave = [finding for finding in own if finding.blocks or finding.kind.startswith("continuity_")]
    for finding in grave:
        show_finding(finding, "waived by authorship:")
    clashing = {f.quote for f in grave if f.kind.startswith("continuity_")}
    for fact in (fact for fact in verdict.facts if fact.quote in clashing):
        pin = shlex.join(("fact", "pin", str(run.path), fact.subject, fact.predicate, fact.object))
        say(f"  The earlier statement still stands. To make yours stand: redthread {pin}")
    if minor := len(own) - len(grave):
        say(f"  {counted(minor, 'minor finding')} waived by authorship.")


def show_conflicts(run: Run, runner: Runner, after: int) -> None:
    found = list(conflicts(run.book, runner, after))
    if found:
        scenes = sorted({finding.scene for finding in found})
        say(
            f"Now in conflict: {'scenes' if scenes[1:] else 'scene'} {', '.join(map(str, scenes))}",
            bold=True,
        )
        for finding in found:
            show_finding(finding)
        say(f"Edit and `sync` again, or: redthread rewrite {run.path} --scene {scenes[0]}")
    elif any(number > after for number, _ in run.book.committed()):
        say("No written scene is found to conflict with the change.")


def show_kept(paths: Iterable[Path | None]) -> None:
    for path in filter(None, paths):
        say(f"The text that was replaced is kept in {path}")
