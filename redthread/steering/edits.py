"""Take the author's own words through the gate."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from attrs import evolve

from redthread.manuscript.decoding import read_text
from redthread.manuscript.plain import unwrapped
from redthread.run.folder import Run
from redthread.run.holds import Hold
from redthread.run.working_copy import same_prose
from redthread_core import Finding, Text
from redthread_core.attempt import Candidate, Desk, Draft
from redthread_core.book import Book
from redthread_core.runner import Runner
from redthread_core.verdict import Verdict, Waiver

#: The reason for which a finding that an edit did not bring is let through again.
STANDING = "it was already in the committed text"


def edited(before: Draft, text: str) -> Draft:
    """A draft as the author has changed it. Every sentence that is new in it is the author's."""
    known = {" ".join(sentence.text.split()) for sentence in Text(before.text).sentences}
    new = {s.text for s in Text(text).sentences if " ".join(s.text.split()) not in known}
    author = evolve(before.author, sentences=before.author.sentences | new, edited=True)
    return evolve(before, text=text, author=author)


def as_saved(draft: Draft, path: Path) -> Draft:
    """A draft with whatever the author has done to its file."""
    saved = read_text(path) if path.is_file() else draft.text
    return draft if same_prose(saved, draft.text) else edited(draft, unwrapped(saved))


def held_draft(run: Run, hold: Hold) -> Draft:
    return as_saved(hold.best.draft, run.holds.draft_path(hold))


def committed_draft(book: Book, number: int) -> Draft:
    commit = book.commit_at(number)
    assert commit is not None
    author = evolve(book.authorship(number), waivers=())
    return Draft(book.text(commit).raw, commit.provenance, "", author, commit.verdict.facts)


def judged_now(book: Book, runner: Runner, number: int, draft: Draft) -> Verdict:
    """The code checks' verdict on a text, against the ledger as it stands today."""
    return Desk(book, Runner(runner.registry)).weigh(number, draft).verdict


def excusing(draft: Draft, findings: Iterable[Finding], reason: str) -> Draft:
    """Let findings through this one commit. No waiver is kept, so `check` still shows them."""
    waivers = tuple(Waiver(finding.kind, finding.quote, reason) for finding in findings)
    return evolve(draft, author=evolve(draft.author, waivers=waivers))


def judge_edit(desk: Desk, number: int, text: str) -> Candidate:
    """The author's version of a committed scene. Nothing in it is repaired."""
    before = committed_draft(desk.book, number)
    standing = judged_now(desk.book, desk.runner, number, before).blocking
    draft = excusing(edited(before, text), standing, STANDING)
    return desk.weigh(number, draft)
