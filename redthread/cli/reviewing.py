"""Stop before each commit, and let the author choose."""

from __future__ import annotations

import sys
from pathlib import Path

import click
from attrs import evolve

from redthread.cli.findings import show_refusal
from redthread.cli.output import say
from redthread.run.holds import Hold
from redthread.steering.edits import as_saved
from redthread.writing.escalation import Escalation
from redthread.writing.progress import finding_counts
from redthread_core import count_words
from redthread_core.attempt import Candidate
from redthread_core.storage import write_atomically
from redthread_core.text import content_hash


def reviewed(escalation: Escalation) -> Candidate | Hold | None:
    escalation = evolve(escalation, every_draft=True)
    while not isinstance(offered := escalation.climb(), Hold):
        paths = [_show(escalation, n, candidate) for n, candidate in enumerate(offered, 1)]
        while (answer := _ask(len(offered))).isdigit():
            choice = offered[int(answer) - 1]
            if (draft := as_saved(choice.draft, paths[int(answer) - 1])) is not choice.draft:
                choice = evolve(escalation.desk.weigh(escalation.number, draft), steps=choice.steps)
            if choice.passes:
                return choice
            show_refusal(choice.verdict)
        if answer == "q":
            say(
                f"Stopped before scene {escalation.number}. Its drafts are kept, and cost nothing "
                "to see again."
            )
            return None
        escalation = evolve(
            escalation, take=escalation.take + 1, note=answer[1:].strip() or escalation.note
        )
    return offered


def _show(escalation: Escalation, choice: int, candidate: Candidate) -> Path:
    run, text = escalation.studio.run, candidate.draft.text
    scene_id = run.book.plan.scenes[escalation.number - 1].id
    path = run.path / "drafts" / f"{scene_id}-{content_hash(text)[:8]}.md"
    if not path.exists():
        write_atomically(path, text + "\n")
    about = f"{count_words(text)} words; {finding_counts(candidate.verdict)}; {path}"
    say(f"\nScene {escalation.number}, draft {choice} ({about})\n", bold=True)
    say(text)
    return path


def _ask(drafts: int) -> str:
    """A draft's number, "q", or "r" and a note. With nobody there to answer, it is "q"."""
    keep = "1 keeps it" if drafts == 1 else f"1 to {drafts} keeps that draft"
    while True:
        click.echo(
            f"\n{keep} (edit its file first if you like); r NOTE asks again; q stops: ",
            nl=False,
            err=True,
        )
        typed = sys.stdin.readline() or "q"
        word, _, note = typed.strip().partition(" ")
        word = word.lower()
        if word in ("y", "yes") and drafts == 1:
            return "1"
        if word in map(str, range(1, drafts + 1)):
            return word
        if word in ("q", "quit", "r", "retry"):
            return word[0] + note * (word[0] == "r")
