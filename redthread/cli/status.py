from __future__ import annotations

from pathlib import Path

import click

from redthread.cli.findings import show_refusal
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
    for waiver in figures["waivers"]:
        say(f"Waived in scene {waiver['scene']}: {waiver['kind']}, because: {waiver['reason']}")
    if figures["waived_by_authorship"]:
        say(f"Waived by authorship: {counted(figures['waived_by_authorship'], 'finding')}")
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
            f"Warning: {edit.path} has been edited. The ledger and exports lack your changes until "
            "you run `redthread "
            f"sync {run.path}`."
        )


def show_hold(run: Run) -> None:
    if not (held := run.hold()):
        return
    number, hold = held
    verdict, path = hold.best.verdict, run.holds.draft_path(hold)
    say(f"Scene {number} is held ({verdict.tally}):", bold=True)
    show_refusal(verdict)
    say(f"Its best draft is in {path}")
    say(f"  {shortened(hold.best.draft.text, 300)}")
    rows = [
        ("try again, with new seeds", f"redthread write {run.path}"),
        ("edit that file, then", f"redthread sync {run.path}"),
    ]
    if not run.book.plan.scenes[number - 1].locked:
        rows.append(("plan it afresh", f"redthread scene replan {run.path} {number}"))
    if hold.best.draft.text and not verdict.failed:
        rows.append(("let it through as it is", f"redthread waive {run.path} --reason TEXT"))
    for other in (
        other for f in verdict.blocking if f.kind.startswith("continuity_") for other in f.related
    ):
        rows.append(
            ("retract a misread fact", f"redthread ledger {run.path} --scene {other.scene}")
        )
    say("You can:")
    say_table(dict.fromkeys(rows), "  ")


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
        warn_of_edits(run)
