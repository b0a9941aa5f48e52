"""Draft a scene in one piece or beat by beat, keeping what is sound and going on from there."""

from __future__ import annotations

import zlib

from attrs import evolve, frozen

from redthread.resources import prompt
from redthread.writing.brief import Brief, is_told
from redthread.writing.screening import Screen, Watch, finished
from redthread.writing.tuning import TOKENS_PER_WORD, Tuning
from redthread_core import Finding, Model, Request, Scene, Text, count_words
from redthread_core.attempt import Draft
from redthread_core.runner import Runner

#: A scene that stops before this share of its aim is continued.
ENOUGH = 0.93
#: A scene may run this far over its aim to reach its own ending.
OVERRUN = 1.2
#: Calls in a row that add nothing, before the draft is given up.
FRUITLESS_CALLS = 4
#: Words asked for, as a multiple of the aim, before the draft is given up.
MOST_GENERATED = 3.0
WORDS_FOR_EACH_MINOR_STOP = 100
#: The book's close is asked for in a turn of its own, of about this many words.
CLOSING_WORDS = 150
#: A sentence of this many words is a recap if it tells what the last so many did.
RECAP_WORDS, RECAP_REACH = 12, 100


@frozen
class Piece:
    """One chat turn: a request, and how long the scene should be when it is done."""

    prompt: str
    until: int
    #: It runs to the model's own ending, unless that is over twice as far off as was asked.
    closing: bool = False


def closing_words(brief: Brief) -> int:
    """A scene is cut off when it is long enough, which is no way to end a book."""
    return min(CLOSING_WORDS, brief.words // 5) if brief.finale is not None else 0


def pieces(brief: Brief, tuning: Tuning) -> list[Piece]:
    body = brief.words - closing_words(brief)
    if not tuning.by_beats or len(brief.events) < 2:
        return [Piece(brief.prompt, body)]
    share = body / len(brief.events)
    return [
        Piece(
            prompt(
                "continue" if index else "first_beat",
                brief=brief.prompt,
                words=_rounded(share),
                event=event,
            ),
            round(share * (index + 1)),
        )
        for index, event in enumerate(brief.events)
    ]


class Drafting:
    """One draft of one scene."""

    def __init__(
        self, scene: Scene, brief: Brief, model: Model, runner: Runner, tuning: Tuning, key: str
    ) -> None:
        self._brief = brief
        self._model = model
        self._tuning = tuning
        self._key = key
        self._screen = Screen(
            evolve(scene, instructions=brief.instructions), runner, self._stops_for
        )
        self._turns: list[tuple[str, str]] = []
        self._calls = 0
        self._generated = 0
        self._fruitless = 0
        self._stopped_for: list[Finding] = []
        self._rejected = ""

    def write(self) -> Draft:
        aim, events = self._brief.words - closing_words(self._brief), self._brief.events
        for piece in pieces(self._brief, self._tuning):
            self._write_turn(piece)
        continued = "continuation" not in self._tuning.without
        while continued and self._words() < aim * ENOUGH and not self._given_up():
            # The last event is the scene's point. Asked for twice, it is made to happen twice.
            wanted = events and len(self._turns) == 1 and not is_told(events[-1], self._so_far())
            event = events[-1] if wanted else ""
            more = prompt("continue", words=_rounded(aim - self._words()), event=event)
            self._write_turn(Piece(more if self._turns else self._brief.prompt, aim))
        if (closing := closing_words(self._brief)) and self._turns:
            finish = prompt("finish", words=_rounded(closing), event=self._brief.finale)
            self._write_turn(Piece(finish, self._words() + closing, closing=True))
        provenance = {
            "model": self._model.name,
            "seed": _seed(self._key, 0),
            "drafting": "beats" if self._tuning.by_beats else "scene",
            "calls": self._calls,
            "stopped_for": [[finding.kind, finding.about] for finding in self._stopped_for],
        }
        # With nothing sound to show, show what came, so that a hold can say what was wrong.
        paragraphs = Text(self._so_far().strip() or self._rejected).paragraphs
        return Draft("\n\n".join(p.text for p in paragraphs), provenance, self._brief.instructions)

    def _write_turn(self, piece: Piece) -> None:
        """After a fault, go on from the last sound sentence if the model can be made to."""
        written = ""
        wanted = piece.until if piece.closing else piece.until * ENOUGH
        while not self._given_up() and self._words(written) < wanted:
            added, interrupted = self._call(piece, written)
            written += added
            if written and not (interrupted and self._model.capabilities.prefill):
                break
            if written and self._fruitless >= 2:
                break  # this turn is in a rut, and a new one may not be
        if written.strip():
            self._turns.append((piece.prompt, written.strip()))

    def _call(self, piece: Piece, written: str) -> tuple[str, bool]:
        """The sound text that one call adds, and whether the model had more to say."""
        kept = self._so_far() + written
        # Only a scene's first turn is trusted to find its own ending.
        natural = not self._turns and piece.until == self._brief.words
        enough = round(piece.until * (1.1 if natural else 0.97))
        most = round(piece.until * (OVERRUN if natural else 1.1))
        if piece.closing:
            enough = most = piece.until + closing_words(self._brief)
        watch = Watch(self._screen, kept, enough, most)
        reply = self._model.complete(self._request(piece, written, most - count_words(kept)), watch)
        self._calls += 1
        self._generated += count_words(reply.text)
        self._rejected = reply.text.strip() or self._rejected
        new = "" if reply.finish == "refusal" else reply.text.replace("\r", "")
        new = " " * (not new[:1].isspace()) + new if written else new.lstrip()
        if reply.finish != "stop":
            new = finished(written + new)[len(written) :]
        new = new if written or not kept else _past_the_recap(new, kept)
        screened = self._screen(kept, new.rstrip())
        added = _within(screened.text, enough - count_words(kept), most - count_words(kept))
        added = finished(written + added)[len(written) :]
        if screened.fault:
            self._stopped_for.append(screened.fault)
        self._fruitless = 0 if added.strip() else self._fruitless + 1
        signed_off = screened.fault is not None and self._has_tag(screened.fault, "debris")
        return added, (reply.finish != "stop" or screened.fault is not None) and not signed_off

    def _request(self, piece: Piece, written: str, words: int) -> Request:
        request = Request(
            "draft",
            piece.prompt,
            round(words * TOKENS_PER_WORD) + 60,
            system=self._brief.system,
            history=tuple(self._turns),
            prefill=written,
            temperature=self._tuning.temperature + 0.1 * min(2, self._fruitless),
            seed=_seed(self._key, self._calls),
            sampler=self._tuning.sampler,
            names=self._brief.names,
            key=f"{self._key} call {self._calls}",
        )
        spare = self._model.capabilities.context - request.estimated_tokens
        return evolve(request, max_tokens=max(1, min(request.max_tokens, spare)))

    def _stops_for(self, finding: Finding) -> bool:
        """A MINOR fault is worth a stop only while stops are cheap and are getting somewhere."""
        if "streaming_checks" in self._tuning.without:
            return False
        if finding.blocks:
            return True
        wished = self._has_tag(finding, "repetition")
        spent = sum(not earlier.blocks for earlier in self._stopped_for)
        earned = 1 + self._generated / WORDS_FOR_EACH_MINOR_STOP
        cheap = self._model.capabilities.prefill and spent < earned
        return wished and cheap and not self._fruitless

    def _has_tag(self, finding: Finding, tag: str) -> bool:
        return tag in self._screen.runner.registry.kinds[finding.kind].tags

    def _so_far(self) -> str:
        return "".join(f"{text}\n\n" for _, text in self._turns)

    def _words(self, written: str = "") -> int:
        return count_words(self._so_far() + written)

    def _given_up(self) -> bool:
        return (
            self._fruitless >= FRUITLESS_CALLS
            or self._generated > self._brief.words * MOST_GENERATED
        )


def _past_the_recap(new: str, kept: str) -> str:
    """Asked to go on, a model first says its last lines again in other words."""
    ending = " ".join(kept.split()[-RECAP_REACH:])
    for sentence in Text(new).sentences:
        if count_words(sentence.text) < RECAP_WORDS or not is_told(sentence.text, ending):
            return new[sentence.start :]
    return ""


def _within(new: str, enough: int, most: int) -> str:
    """Cut an overrun at the first paragraph that makes it long enough, or else at a sentence."""
    if count_words(new) <= most:
        return new
    text = Text(new)
    ends = [p.end for p in text.paragraphs if enough <= count_words(new[: p.end]) <= most]
    fitting = [s.end for s in text.sentences if count_words(new[: s.end]) <= most]
    return new[: ends[0] if ends else max(fitting, default=0)]


def _rounded(words: float) -> int:
    return max(50, int(round(words, -1)))


def _seed(key: str, call: int) -> int:
    return zlib.crc32(f"{key} {call}".encode()) >> 1
