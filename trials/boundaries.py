"""Texts that lie close to a threshold, each with exactly what it must draw.

A check's own cases show what it is for. These hold its numbers in place.
"""

from __future__ import annotations

import json
import random
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve

from redthread.checking.cases import scene_to_check, staged_plan, staged_scene
from redthread_core import Case, Claim, Record, Request
from redthread_core.runner import Runner
from trials.scripted import ScriptedModel


class Boundary(NamedTuple):
    about: str
    observe: Callable[[Runner], object]
    expected: object


def failures(runner: Runner) -> Iterator[str]:
    for about, observe, expected in BOUNDARIES:
        if (observed := observe(runner)) != expected:
            yield f"{about}: expected {expected!r}, found {observed!r}"


def _drawn(kind: str, text: str = "", **case: Any) -> Callable[[Runner], list[str]]:
    """The severity of each finding of a kind."""

    def observe(runner: Runner) -> list[str]:
        check = next(c for c in runner.registry.checks if runner.registry.kinds[kind] in c.kinds)
        if check.judges_plan:
            found = runner.run_on_plan(check, staged_plan(Case(**case)))[1]
        else:
            scene = scene_to_check(Case(text, **case), check, runner)
            found = runner.run(check, scene)[1]
        return [finding.severity.value for finding in found if finding.kind == kind]

    return observe


def _read(
    reader_id: str, text: str, reply: object, **case: Any
) -> Callable[[Runner], tuple[list[Request], list[Claim]]]:
    """The requests that a reader makes, and the claims that it takes from one reply."""

    def observe(runner: Runner) -> tuple[list[Request], list[Claim]]:
        reader = next(reader for reader in runner.registry.readers if reader.id == reader_id)
        model = ScriptedModel(lambda request: json.dumps(reply))
        scene = staged_scene(Case(text, **case), reader, runner)
        _, read = evolve(runner, critic=model).read(reader, scene, deep=True)
        return model.requests, [c for r in read if isinstance(r, Record) for c in r.claims]

    return observe


def _sorts(quote: str, owed: str = "") -> Callable[[Runner], object]:
    """What is kept from a model that quotes the gulls, and has passed no exam."""
    thread = {"id": "m", "name": "", "states": ["a", "b"]}
    spec = {"transitions": [{"thread": "m", "obligations": [owed] * bool(owed)}]}
    reply = {"discovery": quote, "detail": ""}
    read = _read("quotations", _GULLS, reply, story={"threads": [thread]}, spec=spec)
    return lambda runner: [claim.sort for claim in read(runner)[1]]


def _off_brief(gaps: int) -> Callable[[Runner], object]:
    def observe(runner: Runner) -> bool:
        check = next(check for check in runner.registry.checks if check.id == "beats")
        claims = tuple({"sort": "missing", "text": f"Beat {n}"} for n in range(gaps))
        scene = scene_to_check(Case(_GULLS, claims=claims), check, runner)
        found = runner.run(check, evolve(scene, instructions="Write."))[1]
        return any(finding.kind == "off_brief" for finding in found)

    return observe


def _testimony(times: int, words: str, **case: Any) -> Callable[[Runner], object]:
    """Whether some words, spoken so many times and well apart, draw a finding."""
    text = "\n\n".join(f"“{words}”\n\n{_filler(28, n)}" for n in range(times))
    return lambda runner: bool(_drawn("loop", text, **case)(runner))


_THINGS = "gate well barn cart mill pump road wall field hedge stile ditch byre loft yard"
_PLACES = "by near past beyond behind beside below above"
_VERBS = "stood lay sagged rotted waited steamed dripped sank"
_SORTS = "old new wet low far big dim bare"


def _filler(words: int, seed: int = 0) -> str:
    """Plain sentences of seven words, to this length."""
    dice = random.Random(seed)
    slots = [_THINGS.split(), _VERBS.split(), _PLACES.split(), _SORTS.split(), _THINGS.split()]
    sentences = (map(dice.choice, slots) for _ in range(words // 7))
    return " ".join("The {} {} {} the {} {}.".format(*sentence) for sentence in sentences)


def _filled(scene: str) -> list[str]:
    """A scene of boundaries.toml, with its filler written out."""
    if many := re.fullmatch(r"{(\d+) scenes}", scene):
        return [_filler(7, seed) for seed in range(int(many[1]))]
    scene = re.sub(r"{(\d+) lines}", lambda n: "\n\n".join(_filled(f"{{{n[1]} scenes}}")), scene)
    return [re.sub(r"{(\d+)}", lambda words: _filler(int(words[1])), scene)]


def _from_file() -> Iterator[Boundary]:
    source = Path(__file__).with_name("boundaries.toml").read_text("utf-8")
    for row in tomllib.loads(source)["boundary"]:
        *earlier, text = (scene for written in row["scenes"] for scene in _filled(written))
        drawn = _drawn(row["kind"], text, earlier=tuple(earlier))
        yield Boundary(
            row["about"], partial(_counted, drawn, row.get("blocking", False)), row["count"]
        )


def _counted(drawn: Callable[[Runner], list[str]], blocking: bool, runner: Runner) -> int:
    return sum(not (blocking and severity == "minor") for severity in drawn(runner))


def _shown(words: str, text: str, *earlier: str, quote: str = "") -> Callable[[Runner], bool]:
    """Whether a model is shown some words in its last request. It suspects `quote`, if given."""

    def observe(runner: Runner) -> bool:
        check = next(check for check in runner.registry.checks if check.id == "contradictions")
        slips = [{"why": "", "quote": text, "against": [quote]}] * bool(quote)
        model = ScriptedModel(
            lambda _: json.dumps({"slips": slips, "verdicts": []}), context=32_000
        )
        scenes = tuple(scene for written in earlier for scene in _filled(written))
        evolve(runner, critic=model).run(
            check, scene_to_check(Case(text, earlier=scenes), check, runner), deep=True
        )
        return words in f"{model.requests[-1].prompt} {model.requests[-1].schema}"

    return observe


def _cast(*names: str) -> dict[str, Any]:
    return {
        "story": {"cast": [{"name": name, "pronoun": "he"} for name in names]},
        "spec": {"cast": list(names)},
    }


def _early(summary: str) -> Callable[[Runner], object]:
    secret = "Bo sank the ferry, because he owed money."
    thread = {"id": "m", "name": "", "states": ["a", "b"], "secret": secret}
    return _drawn(
        "secret_before_reveal",
        story={"cast": [{"name": "Bo"}], "threads": [thread]},
        scenes=({"summary": summary}, {"transitions": [{"thread": "m", "to": "b"}]}),
    )


_GULLS = "Outside, the gulls went on quarrelling over the roofs."
_LETTER = (
    "If you are reading this then the boat has not come back, and you must sell the nets to "
    "Garrow before the price falls at midsummer."
)
_LIST = "rope tar salt nails canvas twine cork lead pitch oakum " * 6
_NODS = "Nora nodded. Ivo shrugged. Berit sighed."
_SECRETS = ["farm was mortgaged", "mare was lame", "well was poisoned", "roof was rotten"]

_SAME = {"beats": [{"intent": "Each gives the same statement"}]}
_TWELVE = {"premise": "The warning bell rang twelve times."}


def _figure(sentences: int) -> str:
    ends = ("boy", "boat", "tide", "drink")[:sentences]
    return " ".join(f"She would have liked it to be the {end}." for end in ends)


_AMONG_REPEATS = (
    f"{_filler(400)} {_LETTER[:-27]}. {_filler(400, 1)}\n\n{_figure(2)} {_LETTER[:-27]}."
)


def _corrections(runner: Runner, text: str) -> list[str | None]:
    check = next(check for check in runner.registry.checks if check.id == "premise_details")
    scene = scene_to_check(Case(text, story=_TWELVE), check, runner)
    return [finding.correction for finding in runner.run(check, scene)[1]]


MINOR, MAJOR, BLOCKER = ["minor"], ["major"], ["blocker"]
BOUNDARIES = [
    *_from_file(),
    Boundary(
        "seventy other counts between two",
        _drawn(
            "continuity_quantity",
            "They had three ovens.\n\n" + "Nine crows rose.\n\n" * 70 + "All four ovens roared.",
        ),
        MINOR,
    ),
    Boundary("2,500 words of the past", _shown("gulls", "Rain.", _GULLS, "{2500}"), True),
    Boundary("eight suspects", _shown("'maxItems': 8", "Rain.", _GULLS), True),
    Boundary(
        "a word that four far scenes have",
        _shown("quarrelling", "The gulls.", _GULLS, *["Gulls came."] * 3, "{4000}"),
        True,
    ),
    Boundary(
        "the end of a far paragraph of 500 characters",
        _shown("Amen", "Quarrelling.", f"{_GULLS} {_filler(80)} Amen.", "{4000}"),
        True,
    ),
    Boundary(
        "a far fact, said over eight times since",
        _shown(
            "Amen", "Nora sat.", "Nora Quist was tall. Amen.", *["Nora was tall."] * 8, "{4000}"
        ),
        True,
    ),
    Boundary(
        "400 characters round a suspect passage",
        _shown("Amen", "Rain.", f"{_GULLS} {_filler(70)} Amen.", quote="the gulls"),
        True,
    ),
    Boundary(
        "six function words in sixty",
        _drawn("word_salad", _LIST.replace("cork", "the") + "."),
        MAJOR,
    ),
    Boundary(
        "a sentence of 230 words",
        _drawn("word_salad", _filler(231).replace(". The", ", the")),
        MAJOR,
    ),
    Boundary(
        "a sentence of 200 words", _drawn("word_salad", _filler(200).replace(". The", ", the")), []
    ),
    Boundary(
        "speech as 1.5% of a scene",
        _drawn("unpeopled", f"Bo met Ivo. “Well.” {_filler(84)}", **_cast("Bo", "Ivo")),
        MINOR,
    ),
    Boundary(
        "an echo 45 words in",
        _drawn("seam_echo", f"{_filler(42)} {_GULLS}", earlier=(_GULLS,)),
        MAJOR,
    ),
    Boundary(
        "an echo 70 words in", _drawn("seam_echo", f"{_filler(70)} {_GULLS}", earlier=(_GULLS,)), []
    ),
    Boundary(
        "an echo from 120 words back",
        _drawn("seam_echo", _GULLS, earlier=(f"{_GULLS} {_filler(112)}",)),
        MAJOR,
    ),
    Boundary(
        "a copy 20 words from the end",
        _drawn("seam_tail_copy", f"{_GULLS} {_filler(14)}", earlier=(_GULLS,)),
        MAJOR,
    ),
    Boundary(
        "27 words repeated in a long scene",
        _drawn("recycled", f"{_filler(700)} {_LETTER}", earlier=(_LETTER,)),
        MAJOR,
    ),
    Boundary(
        "a stutter over 600 words",
        _drawn("stutter", " ".join(f"Nora rang the bell. {_filler(91, 13 * n)}" for n in range(7))),
        MAJOR,
    ),
    Boundary(
        "a stutter over 1,000 words",
        _drawn(
            "stutter", " ".join(f"Nora rang the bell. {_filler(168, 24 * n)}" for n in range(7))
        ),
        [],
    ),
    Boundary(
        "12 gestures in 1,000 words", _drawn("gesture_density", f"{_NODS} {_filler(245)}"), MINOR
    ),
    Boundary(
        "20 gestures in 1,000 words, with much speech",
        _drawn("gesture_density", f"{_NODS} {_filler(42)} “{_filler(98, 6)}”"),
        MINOR,
    ),
    Boundary(
        "one gesture three times in 4,000 characters",
        _drawn(
            "gesture_tic",
            f"Nora nodded. {_filler(400)} Ivo nodded. {_filler(400, 60)} Nora nodded.",
        ),
        MINOR,
    ),
    Boundary(
        "a phrase five times in 3,000 words",
        _drawn(
            "overused_phrase",
            "It was lit with great care.",
            earlier=(
                "With great care he sat, and with great care rose.",
                "She poured with great care. Go with great care.",
                "So. " * 2950,
            ),
        ),
        MINOR,
    ),
    Boundary(
        "a woman of forty who is next seventeen",
        _drawn(
            "continuity_age",
            "Nora was seventeen years old.",
            earlier=("Nora Quist was forty years old.",),
        ),
        BLOCKER,
    ),
    Boundary(
        "surnames two thirds alike",
        _drawn(
            "continuity_name",
            "Then John Halden rang.",
            earlier=("At noon John Holder came by train.",),
        ),
        MINOR,
    ),
    Boundary(
        "first names five sixths alike",
        _drawn(
            "continuity_name",
            "Then Katrin Brandt rang.",
            earlier=("At noon Catrin Brandt came by train.",),
        ),
        MINOR,
    ),
    Boundary(
        "the fourth thing that someone did not know",
        _drawn(
            "continuity_knowledge",
            "It rained.\n\n“The farm is mortgaged,” Nora said.",
            earlier=tuple(f"Nora Quist did not know that the {s}." for s in _SECRETS),
        ),
        MINOR,
    ),
    Boundary(
        "a fact after twenty like it by a speaker",
        _drawn(
            "continuity_appearance",
            "Nora's eyes were brown.",
            earlier=("Nora Quist's eyes were green.", *["“Nora's eyes are brown,” Ivo said."] * 20),
        ),
        BLOCKER,
    ),
    Boundary(
        "a fact in a sentence of 1,000 characters",
        _drawn(
            "continuity_appearance",
            f"Nora's eyes were brown; {_filler(196).lower().replace('. ', ', ')}",
            earlier=("Nora Quist's eyes were green.",),
        ),
        BLOCKER,
    ),
    Boundary(
        "beats that tell a quarter of a promise, in other forms of its words",
        _drawn(
            "promise_without_scene",
            story={"promises": [{"id": "p1", "text": "A pilot confesses a debt on Sunday."}]},
            spec={"keeps": ["p1"], "beats": [{"intent": "There is a confession."}]},
        ),
        [],
    ),
    Boundary(
        "a secret's name and verb, with its object far off",
        _early("Bo sank into tall wet reeds by the ferry."),
        [],
    ),
    Boundary("half of a secret's words", _early("The ferry owed money."), []),
    Boundary(
        "a beat of 49 words",
        _drawn("beat_is_prose", spec={"beats": [{"intent": _filler(49)}]}),
        MINOR,
    ),
    Boundary("a quote that strays after eight words", _sorts(f"{_GULLS[:-6]}chimneys."), ["quote"]),
    Boundary("a quote that strays after five", _sorts("Outside, the gulls went on flying."), []),
    Boundary(
        "a quarter of an obligation's words",
        _sorts(_GULLS, "Gulls steal salted herring."),
        ["quote", "missing"],
    ),
    Boundary("half of them", _sorts(_GULLS, "Gulls quarrel, stealing herring."), ["quote"]),
    Boundary("an obligation of two words", _sorts(_GULLS, "Bells ring."), ["quote", "missing"]),
    Boundary("two gaps in a scene", _off_brief(2), False),
    Boundary("three gaps", _off_brief(3), True),
    Boundary("a statement given four times", _testimony(4, _LETTER, spec=_SAME), False),
    Boundary("and five times", _testimony(5, _LETTER, spec=_SAME), True),
    Boundary(
        "a statement of 200 words given thrice", _testimony(3, _filler(200, 9), spec=_SAME), True
    ),
    Boundary(
        "a statement with two words from the premise",
        _testimony(2, _LETTER, story={"premise": "They all swear to the nets' price."}),
        False,
    ),
    Boundary(
        "a refrain of three words within a repeat",
        _testimony(
            2, "Go home now, pay the toll, and good night.", story={"premise": "“Pay the toll.”"}
        ),
        False,
    ),
    Boundary("a figure of three sentences", _drawn("loop", f"{_filler(400)} {_figure(3)}"), []),
    Boundary("and of four", _drawn("loop", f"{_filler(400)} {_figure(4)}"), MINOR * 3),
    Boundary(
        "a figure among other repeats",
        lambda runner: len(_drawn("loop", _AMONG_REPEATS)(runner)),
        2,
    ),
    Boundary(
        "twice the premise's number, with one word in common",
        _drawn("premise_detail", "It rang twenty-four times.", story=_TWELVE),
        MINOR,
    ),
    Boundary(
        "the correction of a number with two words in common",
        lambda runner: _corrections(runner, "The bell rang ten times. It rang nine times."),
        ["twelve", None],
    ),
]
