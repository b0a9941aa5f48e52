from __future__ import annotations

from pathlib import Path

import click

from redthread.api.project import Project
from redthread.cli.options import reader_options, run_argument
from redthread.cli.output import say, say_kept
from redthread.cli.progress import logging_monitor
from redthread.cli.showing.findings import show_authorship, show_conflicts, show_refusal
from redthread.cli.showing.runs import show_release
from redthread.editing.syncing import TakenEdit
from redthread.models.options import ModelOptions
from redthread.phrasing import counted
from redthread.store.working_copy import unplanned_scene
from redthread_core import Fact


def _statements(facts: tuple[Fact, ...]) -> dict[str, None]:
    return dict.fromkeys(f"{fact.subject}, {fact.predicate}: {fact.object}" for fact in facts)


def _show(folder: Path, edit: TakenEdit) -> None:
    if not edit.committed:
        why = "Your edit leaves a fault in words that are not yours"
        say(f"Scene {edit.scene} is not taken in. {why}:", bold=True)
        show_refusal(edit.verdict)
        say(
            f"Your file is untouched. Mend it, or `redthread waive {folder} ID --reason TEXT`; "
            "then sync again."
        )
        return
    yours = counted(edit.authored_sentences, "sentence")
    say(
        f"Scene {edit.scene} is committed, with {yours} of yours ({edit.verdict.tally}).", bold=True
    )
    old, new = _statements(edit.facts_before), _statements(edit.verdict.facts)
    for sign, statements, others in (("-", old, new), ("+", new, old)):
        for statement in (statement for statement in statements if statement not in others):
            say(f"  {sign} {statement}")
    if old.keys() == new.keys():
        say("  No fact was read differently. If you changed one, `redthread fact pin` records it.")
    show_authorship(folder, edit.verdict)


@click.command()
@run_argument
@click.option("--recover", is_flag=True, help="Commit scene files whose journal entries are lost.")
@reader_options
def command(folder: Path, recover: bool, no_model: bool, models: ModelOptions) -> int:
    """Take in your edits to RUN/scenes, or to a held draft, and list what they conflict with."""
    synced = Project(folder).sync(
        recover=recover, use_model=not no_model, model=models, monitor=logging_monitor()
    )
    for stray in synced.strays:
        say(
            f"{stray} is no scene of the book. To add it, move it out of that folder, then: "
            f"redthread import FILE --out {folder}"
        )
    for path in synced.unplanned:
        say(unplanned_scene(path))
    if not (synced.edits or synced.release or synced.unplanned):
        say("Nothing has been edited.")
    for edit in synced.edits:
        _show(folder, edit)
    say_kept(synced.kept)
    show_conflicts(folder, synced.conflicts)
    if synced.release:
        show_release(folder, synced.release)
    return 0 if synced.passes else 1
