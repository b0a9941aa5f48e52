"""Which of the author's promises the written scenes have not kept."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from redthread.memory.people import mentioned
from redthread.memory.so_far import record_of
from redthread.memory.wording import stems
from redthread_core import Promise
from redthread_core.book import Book

#: Without a model's word, a promise is unkept if no scene has this share of its words.
KEPT = 0.5


@frozen
class Unkept:
    promise: str
    #: The scene that was to keep it; None for one that any scene could have kept.
    scene: int | None
    #: False where it goes only by the promise's words, which the book may have put otherwise.
    judged: bool


def unkept_promises(book: Book) -> Iterator[Unkept]:
    plan = book.plan
    for promise in (p for p in plan.story.promises if p.kind not in ("style", "timing")):
        due = [n for n, spec in enumerate(plan.scenes, 1) if promise.id in spec.keeps]
        if not all(map(book.commit_at, due)) or (not due and book.gap()):
            continue
        if due and all(record_of(book.commit_at(number)).examined for number in due):
            if _is_owed(book, due):
                yield Unkept(promise.text, due[0], judged=True)
        elif not _is_in_the_words(book, promise, min(due, default=1)):
            yield Unkept(promise.text, min(due, default=None), judged=False)


def _is_owed(book: Book, due: list[int]) -> bool:
    """Whether those scenes left a debt that no later one has paid."""
    last = {o.obligation: o.status for _, commit in book.committed() for o in commit.owed}
    turns = (turn for number in due for turn in book.plan.scenes[number - 1].transitions)
    main = (turn for turn in turns if book.plan.story.thread(turn.thread).main)
    return any(last.get(event) == "unmet" for turn in main for event in turn.obligations)


def _is_in_the_words(book: Book, promise: Promise, first: int) -> bool:
    story = book.plan.story
    texts = (book.text(commit) for number, commit in book.committed() if number >= first)
    if promise.kind == "person":
        narrates = story.voice.person == "first" and book.plan.scenes[0].viewpoint == promise.text
        return narrates or any(promise.text in mentioned(text.raw, story) for text in texts)
    wanted = stems(promise.text) - stems(" ".join(person.name for person in story.cast))
    enough = KEPT * len(wanted)
    # Few scenes have even the letters, which are much quicker to look for.
    likely = (text for text in texts if sum(map(text.folded.__contains__, wanted)) >= enough)
    return any(len(wanted & stems(" ".join(text.vocabulary))) >= enough for text in likely)
