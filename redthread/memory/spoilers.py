"""The premise and the notes, less what would give the book away."""

from __future__ import annotations

from itertools import dropwhile

from attrs import evolve

from redthread.memory.wording import sentences, share_in
from redthread.resources import gist
from redthread_core import Story

#: A sentence with this share of its words in a withheld promise is that promise, if reworded.
SAME = 0.8


def unspoilt(text: str, story: Story) -> str:
    """The twist, what follows it and the ending reach the writer in their own scenes."""
    promises = story.promises
    withheld = [p.text for p in promises if p.kind in ("secret", "timing", "ending")]
    if not withheld:
        return text
    from_the_twist = dropwhile(lambda promise: promise.kind != "secret", promises)
    withheld += [promise.text for promise in from_the_twist if promise.kind == "event"]
    open_ = {promise.text for promise in promises}.difference(withheld)
    return " ".join(
        sentence
        for sentence in sentences(text)
        if sentence in open_
        or not any(sentence in said or share_in(sentence, said) >= SAME for said in withheld)
    )


def as_it_opens(story: Story) -> Story:
    """The story without any part in which its hidden truth may have been told."""
    return evolve(
        story,
        premise=unspoilt(gist(story.premise), story),
        notes=tuple(filter(None, (unspoilt(note, story) for note in story.notes))),
        ending="",
        synopsis="",
        cast=tuple(evolve(person, want="", ties="") for person in story.cast),
    )
