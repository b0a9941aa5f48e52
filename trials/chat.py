"""A book from plain chat: one conversation, with a turn to plan and a turn for each chapter."""

from __future__ import annotations

import tomllib
from contextlib import closing
from pathlib import Path

from redthread.cli.progress import logging_monitor
from redthread.models.call_log import CallLog
from redthread.models.choosing import connect
from redthread.models.metered import MeteredModel
from redthread.planning.scale import scene_count
from redthread.store.plugin_sets import load_registry
from redthread_core import Request
from redthread_core.storage import write_atomically

PROMPTS = tomllib.loads(Path(__file__).with_name("chat.toml").read_text("utf-8"))
#: Ollama's and llama.cpp's default. The rest of the sampler is the server's own.
TEMPERATURE = 0.8
#: Tokens allowed for each word asked, so that only a reply that never ends is cut.
HEADROOM, PLAN_WORDS = 4, 1000


def chat(name: str, premise: Path, folder: Path, words: int) -> None:
    count, turns, monitor = scene_count(words), list[tuple[str, str]](), logging_monitor()
    calls = CallLog(folder / "calls.jsonl")
    with closing(MeteredModel(connect(name, load_registry(), monitor), calls, monitor)) as model:

        def ask(role: str, length: int, **fields: object) -> str:
            prompt = PROMPTS[role].format(count=count, **fields)
            request = Request(
                role, prompt, HEADROOM * length, history=(*turns,), temperature=TEMPERATURE, seed=1
            )
            turns.append((prompt, model.complete(request).text.strip()))
            return turns[-1][1]

        about, each = premise.read_text("utf-8").strip(), int(round(words / count, -1))
        ask("plan", PLAN_WORDS, premise=about, words=words)
        chapters = [ask("chapter", each, number=n, words=each) for n in range(1, count + 1)]
    write_atomically(folder / "manuscript.md", "\n\n* * *\n\n".join(chapters) + "\n")
