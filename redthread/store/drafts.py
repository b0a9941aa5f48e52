"""A run's committed and held texts as drafts, with the author's changes to them."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from attrs import evolve

from redthread.decoding import read_text
from redthread.manuscript.plain import unwrapped
from redthread.store.holds import Hold
from redthread.store.run import Run
from redthread.store.working_copy import same_prose
from redthread_core import Beat, Finding, Text
from redthread_core.attempt import Draft
from redthread_core.book import Book
from redthread_core.verdict import Waiver

#: The reason for which a finding that an edit did not bring is let through again.
STANDING = "it was already in the committed text"


def edited(before: Draft, text: str) -> Draft:
    """A draft as the author has changed it. Every sentence that is new in it is the author's."""
    known = {" ".join(sentence.text.split()) for sentence in Text(before.text).sentences}
    new = {s.text for s in Text(text).sentences if " ".join(s.text.split()) not in known}
    author = evolve(before.author, sentences=before.author.sentences | new, edited=True)
    return evolve(before, text=text, author=author, records=())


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
    read, spec = commit.verdict, book.plan.scenes[number - 1]
    beats = tuple(map(Beat, commit.provenance.get("beats", ())))
    refreshed = evolve(spec, beats=beats) if beats else None
    text = book.text(commit).raw
    return Draft(text, commit.provenance, "", author, read.facts, read.records, refreshed)


def excusing(draft: Draft, findings: Iterable[Finding], reason: str) -> Draft:
    """Let findings through this one commit. No waiver is kept, so `check` still shows them."""
    waivers = tuple(Waiver(finding.kind, finding.quote, reason) for finding in findings)
    return evolve(draft, author=evolve(draft.author, waivers=waivers))
