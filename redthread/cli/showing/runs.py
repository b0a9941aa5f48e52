"""Show where a run stands."""

from __future__ import annotations

from pathlib import Path

from redthread.cli.output import say, say_kept, say_table, warn
from redthread.cli.showing.findings import show_authorship, show_conflicts, show_refusal
from redthread.editing.syncing import Release
from redthread.phrasing import counted, duration, shortened
from redthread.store.working_copy import Unsynced, lost_entries, unplanned_scene
from redthread.writing.operations import Written
from redthread.writing.status import HeldScene, RunStatus


def show_status(folder: Path, status: RunStatus) -> None:
    scenes = f"{status.committed} of {status.planned} scenes"
    say(f"{status.story.title or folder.name}: {scenes}, {status.words:,} words", bold=True)
    for label, usage in (("Planning", status.planning), ("Writing", status.writing)):
        if usage.calls:
            say(
                f"{label}: {counted(usage.calls, 'call')} in {duration(usage.seconds)}; "
                f"{usage.prompt_tokens:,} prompt tokens ({usage.cached_tokens:,} cached), "
                f"{usage.output_tokens:,} output tokens"
                + f" ({usage.reasoning_tokens:,} of reasoning)"
                * bool(usage.reasoning_tokens)
            )
    if (total := sum(status.time.values())) >= 1:
        shares = (f"{part} {spent / total:.0%}" for part, spent in status.time.items())
        say(f"Time in writing: {', '.join(shares)}")
    if status.cost is not None:
        say(f"Cost, by your prices: {status.cost:.2f}")
    if status.rungs:
        rates = (f"{rung} {n.successes}/{n.attempts}" for rung, n in status.rungs.items())
        say(f"Repairs kept/tried: {', '.join(rates)}")
    if any(status.obligations.values()):
        say("Obligations: " + ", ".join(f"{n} {state}" for state, n in status.obligations.items()))
    for debt in status.debts:
        say(f"Debt of {debt.thread}, from scene {debt.scene}: {debt.obligation}")
    for lost in status.unkept:
        where = f" in scene {lost.scene}" if lost.scene else ""
        basis = "" if lost.judged else ", going by its words"
        say(f"Promise not kept{where}{basis}: {lost.promise}")
    for amendment in status.amendments:
        say(f"Plan changed: {amendment}")
    for scene, kind, reason in dict.fromkeys((w.scene, w.kind, w.reason) for w in status.waivers):
        say(f"Waived in scene {scene}: {kind}, because: {reason}")
    if status.waived_by_authorship:
        say(f"Waived by authorship: {counted(status.waived_by_authorship, 'finding')}")
    if status.skipped:
        say(f"Skipped in the last scene: {', '.join(status.skipped)}")
    rows = [
        (t.id, f"{t.rank(state)}/{len(t.states) - 1}", state, shortened(t.name, 60))
        for t, state in zip(status.story.threads, status.threads.values(), strict=True)
    ]
    if rows:
        say("Threads:")
        say_table(rows, "  ")
    if status.hold:
        show_hold(folder, status.hold)
    warn_of_unsynced(folder, status.unsynced)


def show_written(folder: Path, written: Written) -> None:
    show_status(folder, written.status)
    say_kept(written.kept)
    show_conflicts(folder, written.conflicts)


def warn_of_unsynced(folder: Path, unsynced: Unsynced) -> None:
    for edit in unsynced.edited:
        warn(
            f"Warning: {edit.path} has been edited. The ledger and exports lack your changes until "
            f"you run `redthread sync {folder}`."
        )
    for path in unsynced.unplanned:
        warn(f"Warning: {unplanned_scene(path)}")
    if unsynced.unrecorded:
        warn(f"Warning: {lost_entries(unsynced.unrecorded, folder)}")


def show_hold(folder: Path, hold: HeldScene) -> None:
    say(f"Scene {hold.scene} is held ({hold.verdict.tally}):", bold=True)
    show_refusal(hold.verdict)
    say(f"Its best draft is in {hold.path}")
    say(f"  {shortened(hold.text, 300)}")
    rows = [
        ("try again, with new seeds", f"redthread write {folder}"),
        ("edit that file, then", f"redthread sync {folder}"),
    ]
    if not hold.locked:
        rows.append(("plan it afresh", f"redthread scene replan {folder} {hold.scene}"))
    if hold.text and not hold.verdict.failed:
        rows.append(("let it through as it is", f"redthread waive {folder} --reason TEXT"))
    rows += [
        ("retract a misread fact", f"redthread ledger {folder} --scene {other.scene}")
        for finding in hold.verdict.blocking
        if finding.kind.startswith("continuity_")
        for other in finding.related
    ]
    say("You can:")
    say_table(dict.fromkeys(rows), "  ")


def show_release(folder: Path, release: Release) -> None:
    if release.still_held:
        show_hold(folder, release.still_held)
        return
    tally = release.verdict.tally
    say(f"Scene {release.scene} is committed ({tally}). Go on with: redthread write {folder}")
    say_kept([release.kept])
    show_authorship(folder, release.verdict)
