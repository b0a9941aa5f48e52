"""What would give the book away, and the story without it."""

from __future__ import annotations

import re
from itertools import dropwhile

from attrs import evolve, frozen

from redthread.memory.people import mentioned
from redthread.memory.wording import says, sentences, share_in, stems, unframed
from redthread.resources import data, gist
from redthread_core import Plan, Story, Thread

#: A sentence with this share of its words in a withheld promise is that promise, if reworded.
SAME = 0.8
#: A line with this share of a secret's words tells it, and one with this many of them hints at it.
TELLS, HINTS = 0.6, 2
_CLAUSE = re.compile(r"(?<=[,;])\s+|\s+(?=(?:and|but|who|which)\s)")


def unspoilt(text: str, story: Story) -> str:
    """The twist, what follows it and the ending reach the writer in their own scenes."""
    promises = story.promises
    withheld = [p.text for p in promises if p.kind in ("secret", "timing", "ending")]
    if not promises:
        secrets = Secrets(story.threads, tuple(t.secret for t in story.threads), _names(story))
        hidden = [sentence for sentence in sentences(text) if secrets.told_by(sentence)]
        return " ".join(s for s in sentences(text) if s not in hidden) if hidden else text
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


def _names(story: Story) -> frozenset[str]:
    return frozenset(stems(" ".join(n for c in story.cast for n in (c.name, *c.aliases))))


@frozen
class Secrets:
    """Those that a scene must keep."""

    threads: tuple[Thread, ...]
    texts: tuple[str, ...]
    names: frozenset[str]
    #: The words that the writer is given anyway.
    known: frozenset[str] = frozenset()

    @classmethod
    def kept_in(cls, plan: Plan, number: int) -> Secrets:
        story, never = plan.story, len(plan.scenes) + 1
        threads = [
            t for t in story.threads if t.secret and (plan.reveal_scene(t) or never) > number
        ]
        twists = [p for p in story.promises if p.kind == "secret"]
        texts = [t.secret for t in threads]
        texts += [p.text for p in twists if (plan.keeping(p) or 0) > number]
        known = frozenset(stems(f"{unspoilt(gist(story.premise), story)} {story.setting}"))
        bare = tuple(unframed(text, "secret") for text in texts)
        return cls(tuple(threads), bare, _names(story), known)

    def spoilt_by_scene(self, plan: Plan, number: int) -> bool:
        """Whether that scene has a reveal or the ending."""
        kept = (p for p in plan.story.promises if p.id in plan.scenes[number - 1].keeps)
        reveals = any(plan.reveal_scene(thread) == number for thread in self.threads)
        return reveals or any(promise.kind in ("secret", "ending") for promise in kept)

    def secretly_dead(self, plan: Plan, number: int) -> set[str]:
        """Those whose being dead is itself a twist, and has not come up by that scene."""
        story, secrets = plan.story, " ".join(self.texts)
        dead = (c for c in story.cast if c.status == "dead")
        hidden = {c.name for c in dead if says("dead_all_along", secrets, (c.name, *c.aliases))}
        if not hidden:
            return hidden
        # "A ghost story" does not say who the ghost is.
        genre = {promise.text for promise in story.promises if promise.kind == "style"}
        told = [
            line for line in sentences(unspoilt(gist(story.premise), story)) if line not in genre
        ]
        for spec in plan.scenes[:number]:
            told += [spec.summary, *(beat.intent for beat in spec.beats)]
        return hidden.difference(*(mentioned(line, story) for line in told if says("death", line)))

    def told_by(self, line: str) -> bool:
        said = stems(line)
        secrets = (stems(text) - self.names for text in self.texts)
        return any(own - self.known and len(own & said) >= TELLS * len(own) for own in secrets)

    def hinted_by(self, line: str) -> bool:
        """A short line may do it with one word, as "his mother" does."""
        said = stems(line) - self.names
        shared = (len(said & (stems(text) - self.known)) for text in self.texts)
        return any(count and count >= min(HINTS, len(said) / 2) for count in shared)

    def without_hints(self, description: str, knows: bool = False) -> str:
        """Any tie to a person in the secret may be the secret, in somebody who `knows` it."""
        clauses = (clause for line in sentences(description) for clause in _CLAUSE.split(line))
        safe = (c for c in clauses if not (self.hinted_by(c) or self._implicates(c, knows)))
        return re.sub(r"^(?:and|but) ", "", " ".join(safe).rstrip(",;"))

    def _implicates(self, clause: str, knows: bool) -> bool:
        """Beside the right name, one word is enough: "Ana's child", if Ana is his mother."""
        said, kin = stems(clause), stems(data("planning")["kin"])
        new = said - self.names - self.known
        for own in map(stems, self.texts):
            telling = own | kin if own & kin else own
            if said & own & self.names and (new if knows else new & telling):
                return True
        return False
