"""The second half of `make demo`: python -m trials.demo FOLDER DEADLINE

It writes a three-scene story with the best model that this machine can fetch and run by DEADLINE,
a Unix time. The plan is given, since planning would take a small model half the time.
"""

from __future__ import annotations

import shutil
import sys
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from redthread import Project
from redthread.cli import invoke
from redthread.cli.progress import logging_monitor
from redthread.models.choosing import connect
from redthread.store.plugin_sets import load_registry
from redthread_core import Request
from redthread_core.errors import RedthreadError

STORY = Path(__file__).with_name("demo_story")
#: What the story takes, with its stops and repairs.
PROMPT_TOKENS, OUTPUT_TOKENS = 3000, 2200
#: Seconds kept for starting the model, and for a call that runs past its forecast.
RESERVE = 30


class Candidate(NamedTuple):
    name: str
    #: Each as a multiple of the smallest model's: its download, and its time for a token.
    size: float
    reading: float
    writing: float


#: The best first.
CANDIDATES = (
    Candidate("embedded:ibm-granite/granite-3.3-2b-instruct", 7.0, 8.0, 4.5),
    Candidate("embedded:HuggingFaceTB/SmolLM2-1.7B-Instruct", 4.7, 4.0, 3.0),
    Candidate("embedded:HuggingFaceTB/SmolLM2-360M-Instruct", 1.0, 1.0, 1.0),
)


class Pace(NamedTuple):
    """The smallest model's seconds here: to be fetched, and for a token of prompt and of reply."""

    fetching: float
    reading: float
    writing: float

    def seconds_for(self, model: Candidate) -> float:
        return (
            self.fetching * model.size * (model is not CANDIDATES[-1])
            + PROMPT_TOKENS * self.reading * model.reading
            + OUTPUT_TOKENS * self.writing * model.writing
        )


def measured_pace() -> Pace:
    began, arrivals = time.monotonic(), list[float]()

    def note_time(so_far: str) -> bool:
        arrivals.append(time.monotonic())
        return True

    with closing(connect(CANDIDATES[-1].name, load_registry(), logging_monitor())) as model:
        asked = time.monotonic()
        prompt = f"{(STORY / 'plan.toml').read_text('utf-8')}\nTell this story at length."
        reply = model.complete(Request("draft", prompt, 100), note_time)
    reading = (arrivals[0] - asked) / reply.prompt_tokens
    return Pace(asked - began, reading, (arrivals[-1] - arrivals[0]) / reply.output_tokens)


def best_within(seconds: float, pace: Pace) -> Candidate:
    return next((one for one in CANDIDATES if pace.seconds_for(one) <= seconds), CANDIDATES[-1])


def main(folder: Path, deadline: float) -> int:
    if not folder.exists():
        print("Timing this machine with a small model, to choose the best that it has time for.")
        pace = measured_pace()
        model = best_within(deadline - RESERVE - time.time(), pace)
        print(f"Chose {model.name}, for about {pace.seconds_for(model) / 60:.0f} minutes.")
        # Fetched first, so that the cap below is on what time is then left.
        connect(model.name, load_registry(), logging_monitor()).close()
        shutil.copytree(STORY, folder)
        with (folder / "settings.toml").open("a", encoding="utf-8") as settings:
            settings.write(f'model = "{model.name}"\n')
    minutes = max(0.5, (deadline - RESERVE - time.time()) / 60)
    code = invoke(["write", str(folder), "--max-minutes", f"{minutes:.1f}"])
    project = Project(folder)
    if not (status := project.status()).committed:
        return code
    story = project.manuscript(folder / "manuscript.md").path
    print(f"\nRead the story in {story}. A larger model writes a much better one.")
    if not status.finished:
        print(f"It has {status.committed} of {status.planned} scenes. `make demo` goes on with it.")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(Path(sys.argv[1]), float(sys.argv[2])))
    except RedthreadError as error:
        sys.exit(f"Error: {error}")
