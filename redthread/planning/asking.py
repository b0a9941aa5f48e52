"""Small, schema-constrained questions to the planning model."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count, pairwise
from typing import Any

from attrs import frozen

from redthread.models.call_log import PLANNING
from redthread.models.metered import MeteredModel
from redthread.resources import data, prompt
from redthread_core import ProviderError, Request, Story, ask_json, object_schema, words_in
from redthread_core.errors import UnreadableReply

LONGEST_SENTENCE = 170
LONGEST_PHRASE = 70
ATTEMPTS = 5
#: An answer that takes over this share of its pairs of words from one line is an echo of it.
ECHO = 0.6

Objection = Callable[[dict[str, Any]], str | None]


class PlanningError(ProviderError):
    """The model gave no usable answer to a planning question."""


def gist(premise: str) -> str:
    """The premise without its requests about length and form, which a small model would obey."""
    rules = data("planning")
    kept = re.sub(rules["task_lead_in"], "", re.sub(rules["length_request"], "", premise))
    lines = [" ".join(line.split()) for line in kept.splitlines() if line.strip()]
    return " ".join(line + "." * line[-1].isalnum() for line in lines) or premise


def either(words: Iterable[str]) -> str:
    """A pattern for one of `words`, escaped only as far as every server's dialect allows."""
    return (
        "("
        + "|".join(re.sub(r"([.^$*+?()\[\]{}|\\])", r"\\\1", w.replace('"', "")) for w in words)
        + ")"
    )


def opening(story: Story, subjects: Iterable[str], verbs: str = "", then: str = "") -> str:
    """How a planned sentence begins. A small writer takes its tense from its beats."""
    if not verbs or not story.voice.language.startswith("en"):
        return f"{either(subjects)} "
    verb = data("planning")["verbs"][story.voice.tense][verbs]
    return f"{either(subjects)} ({verb}) " + (f"{either([then])} " if then else "")


def misgivings(story: Story, stale: Sequence[str] = ()) -> Objection:
    """Object to the wrong tense or a `stale` event, but only twice: they need not stop a plan."""
    subjects = either([character.short_name for character in story.cast])
    wrong = re.compile(
        rf"{subjects}(?: \w+ly)? ({data('planning')['verbs'][story.voice.tense]['wrong']})\b"
    )
    objections = count(1)

    def objection(answer: dict[str, Any]) -> str | None:
        lines = [str(line) for field, line in answer.items() if field != "place"]
        slipped = story.voice.language.startswith("en") and any(map(wrong.match, lines))
        faulty = slipped or any(echoes(line, stale) for line in lines)
        return "the wrong tense, or an old event" if faulty and next(objections) <= 2 else None

    return objection


def echoes(answer: str, shown: Iterable[str]) -> bool:
    """Whether an answer mostly hands back one of the lines that the model was shown."""
    said = set(pairwise(words_in(answer)))
    return any(
        len(said.intersection(pairwise(words_in(line)))) > ECHO * len(said) for line in shown
    )


def phrase(start: str = "") -> dict[str, str]:
    return {"type": "string", "pattern": f'^{start}[^"\\\\.:;{{}}\\n]{{3,{LONGEST_PHRASE}}}$'}


def sentence(start: str = "") -> dict[str, str]:
    """One sentence. Servers that decode by grammar hold a small model to its opening."""
    rest = f'[^"\\\\.:{{}}\\n]{{12,{LONGEST_SENTENCE}}}\\.'
    return {"type": "string", "pattern": f"^{start}{rest}$"}


def tidy(answer: str, longest: int = LONGEST_SENTENCE + 60) -> str:
    """One line of plain text, cut back to a whole clause if the model ran on to its limit."""
    line = " ".join("".join(c if c.isprintable() else " " for c in answer).split())
    if len(line) >= longest:
        head = line[:longest]
        for joint in data("planning")["joints"]:
            clauses = [found.start() for found in re.finditer(joint, head)]
            if clauses and clauses[-1] > longest // 3:
                line = head[: clauses[-1]]
                break
        else:
            line = head.rpartition(" ")[0] or head
        line = re.sub(data("planning")["dangling"], "", line)
    # A sentence may hold one full stop, so any speech in it is left open.
    return line.strip(" ,;*#") + "'" * bool(re.search(r"[,:] '(?:[^']|'(?=\w))*$", line))


@frozen
class Planner:
    model: MeteredModel
    seed: int = 0
    role: str = PLANNING

    def ask(
        self,
        story: Story,
        question: str,
        fields: Mapping[str, Mapping[str, Any]],
        key: str,
        objection: Objection = lambda answer: None,
        temperature: float = 0.7,
    ) -> dict[str, Any]:
        def objections(answer: dict[str, Any]) -> str | None:
            blank = [
                f for f in fields if isinstance(answer[f], str) and not re.search(r"\w", answer[f])
            ]
            return f"{blank[0]} is empty" if blank else objection(answer)

        for lap in count():
            request = Request(
                self.role,
                question,
                60 + 80 * len(fields),
                system=prompt("plan_system", story=story, premise=gist(story.premise)),
                temperature=temperature,
                seed=zlib.crc32(f"{self.seed} {key} {lap}".encode()) >> 2,
                schema=object_schema(**fields),
                sampler={"min_p": 0.05, "repeat_penalty": 1.05},
                key=f"{key} {lap}",
            )
            calls_before = self.model.live_calls
            try:
                return ask_json(self.model, request, ATTEMPTS, objections).data
            except UnreadableReply as error:
                # Failures replayed from the log belong to an earlier run; ask afresh.
                if self.model.live_calls > calls_before:
                    raise PlanningError(
                        f"planning stopped at {key}: {error}. The replies are in calls.jsonl. "
                        "Run the command again, or name a stronger model."
                    ) from None
        raise AssertionError("unreachable")
