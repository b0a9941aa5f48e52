from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.options import json_option, run_argument
from redthread.cli.output import counted, say, say_json, say_table, shortened, warn
from redthread.run.folder import Run
from redthread.run.summary import summarise
from redthread.writing.progress import duration


def show_progress(run: Run) -> None:
    figures, story = summarise(run), run.book.plan.story
    scenes = f"{figures['committed']} of {figures['planned']} scenes"
    say(f"{story.title or run.path.name}: {scenes}, {figures['words']:,} words", bold=True)
    for label, cost in (("Planning", figures["planning"]), ("Writing", figures)):
        if cost["calls"]:
            say(
                f"{label}: {counted(cost['calls'], 'call')} in {duration(cost['seconds'])}; "
                f"{cost['prompt_tokens']:,} prompt tokens ({cost['cached_tokens']:,} cached), "
                f"{cost['output_tokens']:,} output tokens"
            )
    if figures["cost"] is not None:
        say(f"Cost, by your prices: {figures['cost']:.2f}")
    if figures["rungs"]:
        rates = (f"{rung} {n['successes']}/{n['attempts']}" for rung, n in figures["rungs"].items())
        say(f"Repairs kept/tried: {', '.join(rates)}")
    if any(figures["obligations"].values()):
        say(
            "Obligations: "
            + ", ".join(f"{n} {status}" for status, n in figures["obligations"].items())
        )
    for debt in figures["debts"]:
        say(f"Debt of {debt['thread']}, from scene {debt['scene']}: {debt['obligation']}")
    for amendment in figures["amendments"]:
        say(f"Plan changed: {amendment}")
    if figures["skipped"]:
        say(f"Skipped in the last scene: {', '.join(figures['skipped'])}")
    rows = [
        (t.id, f"{t.rank(state)}/{len(t.states) - 1}", state, shortened(t.name, 60))
        for t, state in zip(story.threads, figures["threads"].values(), strict=True)
    ]
    if rows:
        say("Threads:")
        say_table(rows, "  ")


def warn_of_edits(run: Run) -> None:
    for edit in run.copy.edits():
        warn(
            f"Warning: {edit.path} has been edited. The file is kept, but the ledger, briefs and "
            "exports use the committed text."
        )


def show_hold(run: Run) -> None:
    if not (held := run.hold()):
        return
    number, hold = held
    say(f"Scene {number} is held ({hold.verdict.tally}):", bold=True)
    for finding in hold.verdict.blocking:
        say(f"  {finding.severity} {finding.kind}: {finding.message}")
        say(f"    {shortened(finding.quote)}")
    for status in hold.verdict.failed:
        say(f"  {status.id} failed: {status.reason}")
    say(f"Its best draft is in {run.holds.draft_path(hold)}")
    say(f"To try again with new seeds: redthread write {run.path}")


@click.command()
@run_argument
@json_option
def command(folder: Path, as_json: bool) -> None:
    """Show RUN's progress, cost, repairs and threads, and why a scene is held."""
    run = Run(folder)
    if as_json:
        say_json(summarise(run))
    else:
        show_progress(run)
        show_hold(run)
