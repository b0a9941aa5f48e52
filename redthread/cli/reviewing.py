"""Show each scene's drafts, and ask the author to choose."""

from __future__ import annotations

import sys

from redthread.cli.output import emit, say
from redthread.cli.showing.findings import show_refusal
from redthread.writing.offers import Offer
from redthread.writing.progress import finding_counts
from redthread_core import count_words


def ask_author(offer: Offer) -> int | str | None:
    if offer.refused:
        show_refusal(offer.refused)
    else:
        for choice, draft in enumerate(offer.drafts, 1):
            about = (
                f"{count_words(draft.text)} words; {finding_counts(draft.findings)}; {draft.path}"
            )
            say(f"\nScene {offer.scene}, draft {choice} ({about})\n", bold=True)
            say(draft.text)
    if (answer := _answer(len(offer.drafts))) is None:
        say(
            f"Stopped before scene {offer.scene}. Its drafts are kept, and cost nothing "
            "to see again."
        )
    return answer


def _answer(drafts: int) -> int | str | None:
    """With nobody there to answer, it stops."""
    keep = "1 keeps it" if drafts == 1 else f"1 to {drafts} keeps that draft"
    while True:
        emit(f"\n{keep} (edit its file first if you like); r NOTE asks again; q stops: ", err=True)
        word, _, note = (sys.stdin.readline() or "q").strip().partition(" ")
        word = word.lower()
        if word in ("y", "yes") and drafts == 1:
            return 0
        if word in map(str, range(1, drafts + 1)):
            return int(word) - 1
        if word in ("r", "retry"):
            return note
        if word in ("q", "quit"):
            return None
