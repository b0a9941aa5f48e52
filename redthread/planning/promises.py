"""What the author asked for. The model labels the author's sentences, and never rewords them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import evolve, frozen

from redthread.memory.people import mentioned
from redthread.memory.wording import says, sentences, share_in
from redthread.planning.asking import TEXT, Planner, Question, Reading, choice, lines, list_of
from redthread.planning.names import named_people, person_called, with_short_names
from redthread.resources import data, gist, prompt
from redthread_core import Promise, Story, object_schema

KINDS = ("fact", "event", "secret", "ending", "style", "timing")
UNSAID = "unsaid"
MOST_NAMES = 30
#: A quotation is of a sentence if either has this share of its words in the other.
QUOTED = 0.7
#: A twist that the model has reworded is in the sentence that has this share of its words.
REWORDED = 0.5


@frozen
class Promised:
    #: With its promises, its named people and its voice.
    story: Story
    #: How far through the book the author wants the hidden truth out, if they said.
    reveal_at: float | None = None


def ask_for_promises(planner: Planner, story: Story, fixed: frozenset[str]) -> Promised:
    """`fixed` names the parts of the voice that the author chose."""
    said = sentences(gist(story.premise))
    labels = {f"sentence_{number}": choice(KINDS) for number in range(1, len(said) + 1)}
    free = (part for part in ("person", "tense") if part not in fixed)
    voices = {part: _voices(part, story, planner.discreet) for part in free}
    open_choices = {part: choice(allowed) for part, allowed in voices.items() if allowed[1:]}
    fields = {
        "people": list_of(TEXT, 0, MOST_NAMES),
        "other_names": list_of(TEXT, 0, MOST_NAMES),
        "twist": TEXT,
        "ending": TEXT,
        "labels": object_schema(**labels),
        "reveal": choice([UNSAID, *data("planning")["reveal"]]),
        **open_choices,
    }

    def read(answer: dict[str, Any]) -> Reading[Promised]:
        voice: dict[str, Any] = {
            part: answer[part] if part in fields else voices[part][0] for part in voices
        }
        told = _with_named(evolve(story, voice=evolve(story.voice, **voice)), answer)
        quotes = {"secret": answer["twist"], "ending": answer["ending"]}
        given = _borne_out(said, [answer["labels"][key] for key in labels], quotes)
        kinds = _with_the_whole_ending(said, _settled(said, given, told))
        promises = [*zip(said, kinds, strict=True), *_beside_the_premise(told)]
        written = "\n".join((story.premise, *story.notes))
        promises += [(name, "person") for name in mentioned(written, told)]
        told = evolve(told, promises=numbered(promises))
        return Reading(Promised(told, _reveal_at(told, answer["reveal"], planner.discreet)))

    def wording(full: bool) -> str:
        return prompt("plan_promises", sentences=said, voices=open_choices)

    bare = evolve(story, premise="", cast=())
    expected = 350 + 12 * len(said)
    return planner.ask(Question("the promises", bare, wording, fields, read, expected, 0.1))


def numbered(promises: Sequence[tuple[str, Any]], start: int = 1) -> tuple[Promise, ...]:
    return tuple(Promise(f"p{n}", text, kind) for n, (text, kind) in enumerate(promises, start))


def _voices(part: str, story: Story, trusted: bool) -> list[str]:
    """Left a free choice, a small model tosses a coin, and then cannot hold to the result."""
    asked = " ".join((story.premise, *story.notes))
    if not story.voice.language.startswith("en"):
        return ["third", "first"] if part == "person" else ["past", "present"]
    if part == "tense":
        return ["present" if says("present_tense", asked) else "past"]
    if says("third_person", asked):
        return ["third"]
    if says("first_person", asked):
        return ["first"]
    if says("own_voice", asked):
        return ["first", "third"]
    return ["third", "first"] if trusted else ["third"]


def _with_named(story: Story, answer: dict[str, Any]) -> Story:
    written = "\n".join((story.premise, *story.notes, story.ending))
    people, others = lines(answer["people"]), lines(answer["other_names"])
    named = named_people(written, story.voice.language, people, others)
    story = evolve(story, cast=with_short_names(story.cast))
    new = [person for person in named if not person_called(person.name, story)]
    return evolve(story, cast=(*story.cast, *new))


def cued(table: str, text: str) -> str:
    cues: dict[str, str] = data("planning")[table]
    return next((name for name, cue in cues.items() if re.search(cue, text, re.IGNORECASE)), "")


def _borne_out(said: Sequence[str], labels: Sequence[str], quotes: dict[str, str]) -> list[str]:
    """A small model quotes better than it labels, so a twist or an ending needs its quotation."""
    kinds: list[str] = []
    for sentence, label in zip(said, labels, strict=True):
        quoted = [
            kind
            for kind, quote in quotes.items()
            if max(share_in(sentence, quote), share_in(quote, sentence)) >= QUOTED
        ]
        if label in quoted:
            kinds.append(label)
        else:
            kinds.append(quoted[0] if quoted else "event" if label in quotes else label)
    later = range(len(said) // 2, len(said))
    shares = [(share_in(quotes["secret"], said[at]), at) for at in later if kinds[at] != "ending"]
    share, at = max(shares, default=(0, 0))
    if share >= REWORDED and "secret" not in kinds:
        kinds[at] = "secret"
    return kinds


def _settled(said: Sequence[str], labels: Sequence[str], story: Story) -> list[str]:
    """The model's labels, overruled where a sentence's wording or its place says otherwise."""
    marks = [cued("cues", sentence) for sentence in said]
    english = story.voice.language.startswith("en")
    lead = mentioned(" ".join(said), story)[:1]
    twist = marks.index("secret") if "secret" in marks else 1
    close = marks.index("ending") if "ending" in marks else 1
    kinds = []
    for at, (sentence, label) in enumerate(zip(said, labels, strict=True)):
        people = mentioned(sentence, story)
        own = says("hiding", sentence) and people == lead
        if own and (label == "secret" or (label == "event" and at > twist and "secret" in marks)):
            label = "fact"
        elif (
            (label == "secret" and at < twist)
            or (label == "ending" and at < close)
            or (english and label == "timing" and not cued("timing_cues", sentence))
        ):
            label = "event"
        elif label in ("secret", "ending") and says("request", sentence):
            label = "event" if says("inclusion", sentence) else "style"
        elif english and label == "style" and people:
            label = "fact"
        if english and label == "event" and says("standing", sentence):
            label = "fact"
        # "In truth ... The other two lie. The reader must not learn this": all of it is the secret.
        enclosed = (
            "secret" in marks[:at] and "timing" in marks[at:] and not any(marks[twist + 1 : at])
        )
        kinds.append(marks[at] or ("secret" if enclosed else label))
    return kinds


def _with_the_whole_ending(said: Sequence[str], kinds: Sequence[str]) -> list[str]:
    """The events that follow a premise's closing ending are part of it, and not before it."""
    close = max((at for at, kind in enumerate(kinds) if kind == "ending"), default=0)
    if 2 * close < len(kinds) or "secret" in kinds[close:]:
        return [*kinds]
    return [
        "ending" if at > close and kind == "event" and not says("meanwhile", sentence) else kind
        for at, (sentence, kind) in enumerate(zip(said, kinds, strict=True))
    ]


def _beside_the_premise(story: Story) -> Iterator[tuple[str, str]]:
    """The notes that hold a twist or an ending, and the ending that the author gave apart."""
    for sentence in (sentence for note in story.notes for sentence in sentences(note)):
        if (kind := cued("cues", sentence)) in ("secret", "timing", "ending"):
            yield sentence, kind
    if story.ending:
        yield story.ending, "ending"


def _reveal_at(story: Story, answered: str, trusted: bool) -> float | None:
    """A `trusted` model can tell that "on the last night of the voyage" is late."""
    about = " ".join(p.text for p in story.promises if p.kind in ("secret", "timing"))
    when = cued("timing_cues", about)
    timed = any(promise.kind == "timing" for promise in story.promises)
    if not when and about and (trusted or timed or not story.voice.language.startswith("en")):
        when = answered
    share: float | None = data("planning")["reveal"].get(when)
    return share
