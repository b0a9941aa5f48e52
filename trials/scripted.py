"""A model that is only a script. It proves that the parts compose, and nothing more."""

from __future__ import annotations

import json
import random
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from redthread_core import Capabilities, Reply, Request, Watcher

_WORDS = tomllib.loads(Path(__file__).with_name("scripted.toml").read_text("utf-8"))
_LISTS = {name: words.split() for name, words in _WORDS.items() if isinstance(words, str)}
#: With only the plain words, runs of eight come again ever more often as a book grows.
COINED = _LISTS | {
    part: [noun + word for noun in _LISTS["noun"] for word in _LISTS[part]]
    for part in ("noun", "verb", "adjective")
}
Words = Mapping[str, list[str]]


def prose(
    words: int, seed: object = 0, names: tuple[str, ...] = ("Berit", "Ivo"), using: Words = _LISTS
) -> str:
    """About this many words that no blocking check objects to."""
    dice, lists = random.Random(repr(seed)), {**using, "name": list(names)}
    paragraphs: list[str] = []
    while words > 0:
        shapes = dice.sample(_WORDS["sentences"], 3)
        filled = re.sub(r"\{(\w+)\}", lambda slot: dice.choice(lists[slot[1]]), " ".join(shapes))
        paragraphs.append(filled)
        words -= len(filled.split())
    return "\n\n".join(paragraphs)


def answer(request: Request, using: Words = _LISTS) -> str:
    """A plausible reply to anything that redthread asks."""
    seed = (request.seed, request.prompt, len(request.history), request.prefill)
    if request.schema:
        return json.dumps(_instance(request.schema, random.Random(repr(seed))))
    brief = request.history[0][0] if request.history else request.prompt
    names = tuple(re.findall(r"(?m)^([A-Z][\w.']*(?: [A-Z][\w']+)?) is in this scene", brief)[:4])
    asked = re.findall(r"(?:about|last) (\d+) (?:more )?words", request.prompt)
    if not asked:
        return prose(1, seed).partition(". ")[0].rstrip(".") + "."
    if using is COINED:
        # Two full names and "said when" are six words of a run of eight, which then comes again.
        names = tuple(name.split()[-1] for name in names)
    left = max(1, int(asked[-1]) - 15 - len(request.prefill.split()))
    return " " * bool(request.prefill) + prose(left, seed, names or ("Berit",), using)


def _instance(schema: Mapping[str, Any], dice: random.Random, name: str = "") -> Any:
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {key: _instance(part, dice, key) for key, part in schema["properties"].items()}
    if schema["type"] == "array":
        # For a server that refuses the keyword, it stands in the description.
        described = re.search(r'"minItems": (\d+)', schema.get("description", ""))
        fewest = int(described[1]) if described else schema.get("minItems", 0)
        return [_instance(schema["items"], dice) for _ in range(fewest)]
    if schema["type"] == "integer":
        return dice.randrange(20, 70)
    if name == "name":
        return f"{dice.choice(_LISTS['given'])} {dice.choice(_LISTS['family'])}"
    verb, adjective, noun = (dice.choice(_LISTS[part]) for part in ("verb", "adjective", "noun"))
    return f"{verb} the {adjective} {noun} near a {dice.choice(_LISTS['noun'])}"


class ScriptedModel:
    name = "scripted:novelist"

    def __init__(
        self, script: Callable[[Request], str | Reply] = answer, **capabilities: Any
    ) -> None:
        self.script = script
        self.capabilities = Capabilities(**{"schema": True, **capabilities})
        self.requests: list[Request] = []

    def complete(self, request: Request, watch: Watcher | None = None) -> Reply:
        self.requests.append(request)
        text = self.script(request)
        if isinstance(text, Reply):
            return text
        for count, word in enumerate(re.finditer(r"\s*\S+", text), 1):
            if watch and not watch(text[: word.end()]):
                return Reply(text[: word.end()], "aborted", request.estimated_tokens, count)
        return Reply(text, "stop", request.estimated_tokens, len(text.split()))

    def close(self) -> None:
        pass
