from __future__ import annotations

from pathlib import Path

import click
from attrs import evolve

from redthread.calls.options import ModelOptions
from redthread.cli.findings import show_authorship, show_conflicts, show_refusal
from redthread.cli.options import reader_options, run_argument
from redthread.cli.output import counted, log, say
from redthread.cli.status import show_hold
from redthread.run.folder import Run
from redthread.run.holds import Hold
from redthread.run.working_copy import HandEdit
from redthread.steering.edits import held_draft, judge_edit
from redthread.studio import open_desk
from redthread_core import Fact, InputError, words_in
from redthread_core.attempt import Desk


def _statements(facts: tuple[Fact, ...]) -> dict[str, None]:
    return dict.fromkeys(f"{fact.subject}, {fact.predicate}: {fact.object}" for fact in facts)


def _take_in(run: Run, desk: Desk, edit: HandEdit) -> bool:
    before = run.book.commit_at(edit.number)
    assert before is not None
    candidate = judge_edit(desk, edit.number, edit.text)
    if not candidate.passes:
        say(
            f"Scene {edit.number} is not taken in. Your edit leaves a fault in words that are not "
            "yours:",
            bold=True,
        )
        show_refusal(candidate.verdict)
        say(
            f"Your file is untouched. Mend it, or `redthread waive {run.path} ID --reason TEXT`; "
            "then sync again."
        )
        return False
    commit = desk.commit(edit.number, candidate).commit
    run.copy.put(edit.number)
    yours = counted(len(commit.authored), "sentence")
    say(
        f"Scene {edit.number} is committed, with {yours} of yours ({commit.verdict.tally}).",
        bold=True,
    )
    old, new = _statements(before.verdict.facts), _statements(commit.verdict.facts)
    for sign, statements, others in (("-", old, new), ("+", new, old)):
        for statement in (statement for statement in statements if statement not in others):
            say(f"  {sign} {statement}")
    if old.keys() == new.keys():
        say("  No fact was read differently. If you changed one, `redthread fact pin` records it.")
    show_authorship(run, commit.verdict)
    return True


def release(run: Run, desk: Desk, number: int, hold: Hold) -> bool:
    """Offer a held draft to the gate again, as its file now stands."""
    candidate = evolve(desk.weigh(number, held_draft(run, hold)), steps=hold.best.steps)
    if candidate.passes:
        desk.commit(number, candidate)
        run.copy.put(number)
        say(
            f"Scene {number} is committed ({candidate.verdict.tally}). Go on with: redthread write "
            f"{run.path}"
        )
        show_authorship(run, candidate.verdict)
    else:
        run.holds.keep(evolve(hold, best=candidate))
        show_hold(run)
    return candidate.passes


@click.command()
@run_argument
@reader_options
def command(folder: Path, models: ModelOptions | None) -> int:
    """Take in your edits to RUN/scenes, or to a held draft, and list what they conflict with."""
    run = Run(folder)
    with run.locked():
        edits, held = run.copy.edits(), run.hold()
        if held and held_draft(run, held[1]) is held[1].best.draft:
            held = None
        for stray in run.copy.strays():
            say(
                f"{stray} is no scene of the book. To add it, move it out of that folder, then: "
                f"redthread import FILE --out {folder}"
            )
        if not edits and not held:
            run.copy.refresh()
            say("Nothing has been edited.")
            return 0
        if empty := next((edit for edit in edits if not words_in(edit.text)), None):
            raise InputError(
                f"{empty.path} is empty. Delete the file and sync to get its text back, "
                f"or drop the scene with `redthread scene cut {folder} {empty.number}` after that."
            )
        with open_desk(run, models, log) as desk, run.journal.acting("sync"):
            taken = [edit.number for edit in edits if _take_in(run, desk, edit)]
            if taken:
                show_conflicts(run, desk.runner, taken[0])
            released = release(run, desk, *held) if held else True
    return 0 if len(taken) == len(edits) and released else 1
