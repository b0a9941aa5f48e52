"""Do different readers take the same instructions from one text?"""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import frozen

from redthread.config import toml_files
from redthread.decoding import read_text
from redthread.memory.spoilers import Secrets
from redthread.planning.typed import lines_of
from redthread.resources import as_sentence, data, prompt
from redthread.studies.questioning import choice
from redthread.writing.brief import Brief
from redthread_core import InputError, Model, Scene, words_in

TEMPERATURE = 0.7
#: A brief is asked about this many people who are not in its scene.
ABSENT = 2
YES_OR_NO = ("yes", "no")


@frozen
class Question:
    ask: str
    answer: str
    choices: tuple[str, ...] = ()


@frozen
class _QuestionFile:
    question: tuple[Question, ...]


@frozen
class Agreement:
    question: Question
    #: Each model's answers; None where one could not be read.
    answers: Mapping[str, Sequence[str | None]]

    @property
    def tally(self) -> list[tuple[str, int]]:
        given = (answer for answers in self.answers.values() for answer in answers)
        return Counter(filter(None, (_gist(answer) for answer in given if answer))).most_common()

    @property
    def commonest(self) -> str | None:
        return self.tally[0][0] if self.tally else None

    @property
    def divergence(self) -> float:
        """Unreadable answers dissent, even from each other."""
        return 1 - (self.tally[0][1] if self.tally else 0) / sum(map(len, self.answers.values()))

    @property
    def correct(self) -> bool:
        """A right answer that only ties with a wrong one is not the commonest."""
        tied = [answer for answer, count in self.tally if count == self.tally[0][1]]
        return tied == [_gist(self.question.answer)]


def _gist(answer: str) -> str:
    words = words_in(re.sub(r"(?<=\d),(?=\d{3})", "", answer))
    return " ".join(words[1:] if words[1:] and words[0] in ("a", "an", "the") else words)


def about_brief(scene: Scene, brief: Brief) -> list[Question]:
    """The true answers come from the spec, as far as the first request for a draft covers it."""
    say, spec, story = data("studies")["walk"], scene.spec, scene.story
    names = tuple(character.short_name for character in story.cast)
    present = [story.short_name(name) for name in spec.cast]
    absent = [name for name in names if name not in present][:ABSENT]
    owed = [event for _, event in scene.owed] or [beat.intent for beat in spec.beats[-1:]]
    length = Question(say["length"], str(brief.length.asked))
    if brief.turns[1:]:
        length = Question(say["turn_length"], str(brief.length.of_a_turn(len(brief.turns))))
    if brief.opening:  # the events of later turns are kept from this writer
        owed = list(brief.turns[0][-1:])
    secrets = Secrets.kept_in(scene.plan, scene.number)
    barred = [r for t in spec.transitions for r in t.prohibitions if not secrets.told_by(r)]
    stances = {"required": owed, "forbidden": barred, "unmentioned": [say["decoy"]]}
    return [
        *(
            [Question(say["viewpoint"], story.short_name(spec.viewpoint), names)]
            if spec.viewpoint and names[1:]
            else []
        ),
        length,
        *(
            Question(say["present"].format(name=name), YES_OR_NO[name in absent], YES_OR_NO)
            for name in (*present, *absent)
        ),
        *(
            Question(
                say["event"].format(event=as_sentence(event)),
                say[stance],
                tuple(say[s] for s in stances),
            )
            for stance, events in stances.items()
            for event in events
        ),
    ]


def read_questions(path: Path) -> list[Question]:
    """TOML, or else a line for each: the question, its question mark, and the true answer."""
    if path.suffix.lower() == ".toml":
        questions = list(toml_files.load(path, _QuestionFile).question)
    else:
        lines = (
            line.text.rpartition("?")
            for line in lines_of(read_text(path))
            if line.sort != "heading"
        )
        questions = [
            Question(
                ask + mark if mark else answer,
                answer.strip(" :=|>–—-") * bool(mark),
                YES_OR_NO * (_gist(answer) in YES_OR_NO),
            )
            for ask, mark, answer in lines
        ]
    if not questions:
        raise InputError(f"{path} has no questions.")
    for question in questions:
        if _gist(question.answer) not in filter(
            None, map(_gist, question.choices or [question.answer])
        ):
            raise InputError(
                f"{path}: {question.ask!r} needs its true answer, which must be among any choices."
            )
    return questions


def answers_of(model: Model, instructions: str, question: Question, times: int) -> list[str | None]:
    """The choices come in a new order each time, so that a taste for the first shows as dissent."""
    answers, numeric = [], _gist(question.answer).isdigit() and not question.choices
    order = random.Random(question.ask).sample(question.choices, len(question.choices))
    for time in range(times):
        choices = order = order[1:] + order[:1]
        asked = prompt(
            "study_walk", instructions=instructions, question=question.ask, choices=choices
        )
        answers.append(
            choice(model, asked, "answer", int if numeric else choices, time, TEMPERATURE)
        )
    return answers
