"""Draft a scene in one turn or several, keeping what is sound and going on from there."""

from __future__ import annotations

import zlib
from itertools import chain

from attrs import evolve, frozen

from redthread.memory.wording import share_in
from redthread.resources import as_sentence, prompt
from redthread.writing.brief import TOLD, Brief
from redthread.writing.leading import lacks_its_ending, without_the_moral, without_the_sample
from redthread.writing.length import RUNS_SHORT
from redthread.writing.screening import Screen, Watch, finished
from redthread.writing.tuning import TOKENS_PER_WORD, Tuning
from redthread_core import Finding, Model, Request, Scene, Text, count_words
from redthread_core.attempt import Draft
from redthread_core.runner import Runner

#: A scene under this share of its planned length would be refused, so it is continued.
TOO_LITTLE = 0.55
#: A reply that has not ended by this multiple of its length is not going to.
ENDLESS = 2.3
#: A turn that keeps being stopped for faults is given up at this multiple of its length.
PATIENCE = 1.15
#: With this share of its length, a turn has said what it had to say.
NEARLY_DONE = 0.7
#: Calls in a row that add nothing, before the draft is given up.
FRUITLESS_CALLS = 4
#: Words generated, as a multiple of the aim, before the draft is given up.
MOST_GENERATED = 3.5
WORDS_FOR_EACH_MINOR_STOP = 100
#: A scene that was broken off is given at least this many words in which to end.
CLOSING_WORDS = 100
#: A sentence of this many words is a recap if it tells what the last so many did.
RECAP_WORDS, RECAP_REACH = 12, 100
#: Stopped for one of these, a led writer only does it again. The ladder cuts them afterwards.
HABITS = ("gesture_tic", "somatic_emotion")


@frozen
class Piece:
    """One chat turn: its request, the words that it asks for, and those that it should give."""

    prompt: str
    asked: int
    aim: int
    #: "scene" or "book", if it is the last turn of one.
    ends: str


def pieces(brief: Brief, last: bool) -> list[Piece]:
    length, count = brief.length, len(brief.turns)
    if count < 2:
        return [Piece(brief.prompt, length.asked, length.aim, _ending(last))]
    asked, made = length.of_a_turn(count), []
    for index, own in enumerate(brief.turns):
        ends = _ending(last) if index == count - 1 else ""
        event = " ".join(map(as_sentence, own))
        if index:
            wording = prompt(
                "continue", words=asked, event=event, ends=ends, led=bool(brief.opening)
            )
        elif brief.opening:
            wording = evolve(brief, task=brief.opening).prompt
        else:
            wording = prompt("first_beat", brief=brief.prompt, words=asked, event=event)
        made.append(Piece(wording, asked, length.aim // count, ends))
    return made


class Drafting:
    """One draft of one scene. A reply that ends by itself is kept whole, whatever its length."""

    def __init__(
        self, scene: Scene, brief: Brief, model: Model, runner: Runner, tuning: Tuning, key: str
    ) -> None:
        self._scene = scene
        self._brief = brief
        self._model = model
        self._tuning = tuning
        self._key = key
        screened = without_the_sample(scene) if tuning.led else scene
        self._screen = Screen(
            evolve(screened, instructions=brief.instructions), runner, self._stops_for
        )
        self._turns: list[tuple[str, str]] = []
        self._asked = 0
        self._calls = 0
        self._generated = 0
        self._fruitless = 0
        self._stopped_for: list[Finding] = []
        self._rejected = ""

    def write(self) -> Draft:
        brief, ended = self._brief, False
        for piece in pieces(brief, self._scene.last):
            ended = self._write_turn(piece)
        if self._scene.last and brief.closing and lacks_its_ending(self._scene, self._so_far()):
            ended = self._write_the_ending_alone() or ended
        while "continuation" not in self._tuning.without and not self._given_up():
            if self._words() >= self._fewest_words() and ended:
                break
            # A scene that is long enough gets one turn in which to end, however that goes.
            final = self._words() + CLOSING_WORDS >= brief.length.aim
            if final and not (self._scene.last or self._untold()):
                break
            ended = self._write_turn(self._continuation())
            if final:
                break
        provenance = {
            "model": self._model.name,
            "seed": _seed(self._key, 0),
            "drafting": "beats" if self._tuning.by_beats else "scene",
            "calls": self._calls,
            "turns": len(self._turns),
            "asked": self._asked,
            "stopped_for": [[finding.kind, finding.about] for finding in self._stopped_for],
        }
        # With nothing sound to show, show what came, so that a hold can say what was wrong.
        paragraphs = Text(self._so_far().strip() or self._rejected).paragraphs
        text = "\n\n".join(paragraph.text for paragraph in paragraphs)
        conversation = (brief.system, brief.prompt, *chain.from_iterable(self._turns))
        return Draft(text, provenance, brief.instructions, conversation=conversation)

    def _write_the_ending_alone(self) -> bool:
        """Once under way, a led writer goes on with its own talk whatever it is asked for next.

        If this try lacks the ending too, the first stands as it was, and the result is false.
        """
        length = self._brief.length
        first_try = self._turns, self._asked, self._generated, self._fruitless
        self._turns, self._asked, self._generated, self._fruitless = [], 0, 0, 0
        wording = evolve(self._brief, task=self._brief.closing).prompt
        self._write_turn(Piece(wording, length.asked, length.aim, "book"))
        if lacking := lacks_its_ending(self._scene, self._so_far()):
            self._turns, self._asked, self._generated, self._fruitless = first_try
        return not lacking

    def _fewest_words(self) -> float:
        """A model under 2B stops short whatever it is asked, and the book cannot catch up."""
        needed = RUNS_SHORT * self._brief.length.aim if self._tuning.small else 0
        return max(needed, TOO_LITTLE * self._scene.spec.words)

    def _untold(self, written: str = "") -> str:
        """The last event is the scene's point. Asked for twice, it is made to happen twice."""
        event = "".join(self._brief.events[-1:])
        return event if share_in(event, self._so_far() + written) < TOLD else ""

    def _continuation(self) -> Piece:
        length, ends = self._brief.length, _ending(self._scene.last)
        if not self._turns:
            return Piece(self._brief.prompt, length.asked, length.aim, ends)
        words = round(max(CLOSING_WORDS, length.aim - self._words()), -1)
        wording = prompt(
            "continue", words=words, event=self._untold(), ends=ends, led=self._tuning.led
        )
        return Piece(wording, words, words, ends)

    def _write_turn(self, piece: Piece) -> bool:
        """Whether the model came to its own end. After a fault, it goes on if it can prefill."""
        written, ended = "", False
        while not self._given_up() and count_words(written) < piece.aim * PATIENCE:
            added, ended, endless = self._call(piece, written)
            written += added
            if endless:
                written = _up_to(written, piece.aim)
            ended = ended or self._is_best_left(piece, written)
            if written and (ended or endless or not self._model.capabilities.prefill):
                break
            if written and self._fruitless >= 2:
                break  # this turn is in a rut, and a new one may not be
        if self._tuning.led:
            written = without_the_moral(written, self._brief.events, piece.ends == "book")
        if written.strip():
            self._turns.append((piece.prompt, written.strip()))
            self._asked += piece.asked
        return ended

    def _is_best_left(self, piece: Piece, written: str) -> bool:
        """Made to go on near the end of a turn, a led writer runs on into the rest of the plot."""
        nearly_done = piece.ends != "book" and count_words(written) >= NEARLY_DONE * piece.aim
        return self._tuning.led and nearly_done and not (piece.ends and self._untold(written))

    def _call(self, piece: Piece, written: str) -> tuple[str, bool, bool]:
        """The sound text that one call adds; whether the model ended; whether it never would."""
        kept = self._so_far() + written
        share = self._scene.spec.words / self._brief.length.aim
        most = round(ENDLESS * piece.aim * max(1, share)) - count_words(written)
        watch = Watch(self._screen, kept, most)
        cue = self._cue(written)
        reply = self._model.complete(self._request(piece, written + cue, most), watch)
        self._calls += 1
        self._generated += count_words(reply.text)
        self._rejected = reply.text.strip() or self._rejected
        new = "" if reply.finish == "refusal" else cue + reply.text.replace("\r", "")
        new = " " * (not new[:1].isspace()) + new if written else new.lstrip()
        if reply.finish != "stop":
            new = finished(written + new)[len(written) :]
        new = new if written or not kept else _past_the_recap(new, kept)
        screened = self._screen(kept, new.rstrip())
        added, fault = finished(written + screened.text)[len(written) :], screened.fault
        self._stopped_for += [fault] if fault else []
        self._fruitless = 0 if added.strip() else self._fruitless + 1
        ended = self._is_past_the_end(fault) if fault else reply.finish == "stop"
        return added, ended, not (ended or fault)

    def _cue(self, written: str) -> str:
        """Stopped for naming its narrator, a writer does it again unless it is started on "I"."""
        slipped = any(fault.kind == "pov_slip" for fault in self._stopped_for[-1:])
        as_i = self._scene.story.voice.person == "first"
        if slipped and as_i and self._model.capabilities.prefill:
            return "\n\nI" if written else "I"
        return ""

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
        tuning = self._tuning
        if "streaming_checks" in tuning.without:
            return False
        if finding.blocks:
            return not (tuning.led and finding.kind in HABITS)
        # Made to pick up from a stop, a led writer says the same again, or garbles it.
        wished = self._has_tag(finding, "repetition") and not (tuning.trusted or tuning.led)
        spent = sum(not earlier.blocks for earlier in self._stopped_for)
        earned = 1 + self._generated / WORDS_FOR_EACH_MINOR_STOP
        cheap = self._model.capabilities.prefill and spent < earned
        return wished and cheap and not self._fruitless

    def _is_past_the_end(self, fault: Finding) -> bool:
        """Made to go on from a finale, a led writer only writes another."""
        return self._has_tag(fault, "debris") or (self._tuning.led and fault.kind == "false_finale")

    def _has_tag(self, finding: Finding, tag: str) -> bool:
        return tag in self._screen.runner.registry.kinds[finding.kind].tags

    def _so_far(self) -> str:
        return "".join(f"{text}\n\n" for _, text in self._turns)

    def _words(self) -> int:
        return count_words(self._so_far())

    def _given_up(self) -> bool:
        most = max(self._brief.length.aim, self._scene.spec.words) * MOST_GENERATED
        return self._fruitless >= FRUITLESS_CALLS or self._generated > most


def _ending(last: bool) -> str:
    return "book" if last else "scene"


def _past_the_recap(new: str, kept: str) -> str:
    """Asked to go on, a model first says its last lines again in other words."""
    ending = " ".join(kept.split()[-RECAP_REACH:])
    for sentence in Text(new).sentences:
        if count_words(sentence.text) < RECAP_WORDS or share_in(sentence.text, ending) < TOLD:
            return new[sentence.start :]
    return ""


def _up_to(endless: str, words: int) -> str:
    """Text that has no ending to lose, as far as the paragraph or sentence that is long enough."""
    text = Text(endless)
    for spans in (text.paragraphs[:-1], text.sentences):
        for kept in (finished(endless[: span.end]) for span in spans):
            if words <= count_words(kept) <= PATIENCE * words:
                return kept
    return endless


def _seed(key: str, call: int) -> int:
    return zlib.crc32(f"{key} {call}".encode()) >> 1
