"""The premise and the notes, less what would give the book away."""

from __future__ import annotations

from redthread.memory.wording import sentences, share_in
from redthread_core import Plan

#: A sentence with this share of its words in a withheld promise is that promise, if reworded.
SAME = 0.8


def unspoilt(text: str, plan: Plan) -> str:
    """The twist and the ending reach the writer in their own scenes."""
    promises = plan.story.promises
    withheld = [p.text for p in promises if p.kind in ("secret", "timing", "ending")]
    if not withheld:
        return text
    reveals = [plan.keeping(promise) or 0 for promise in promises if promise.kind == "secret"]
    last_reveal = max(reveals, default=0) or len(plan.scenes)
    withheld += [p.text for p in promises if (plan.keeping(p) or 0) > last_reveal]
    open_ = {promise.text for promise in promises}.difference(withheld)
    return " ".join(
        sentence
        for sentence in sentences(text)
        if sentence in open_
        or not any(sentence in said or share_in(sentence, said) >= SAME for said in withheld)
    )
