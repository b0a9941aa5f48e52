"""Judge a draft while it streams, and find the part that is worth keeping."""

from __future__ import annotations

import re
import time
from collections.abc import Callable

from attrs import evolve, frozen

from redthread_core import Finding, Scene, Text
from redthread_core.runner import Runner

_FINISHED = re.compile(r"""[.!?…。！？—]["'”’»)*_」]*$""")
#: Checking may take this share of the time spent streaming.
CHECKING_SHARE = 0.05
#: More lines of preamble than this, and the model is not going to write the scene.
PREAMBLE_LINES = 4


def finished(raw: str) -> str:
    """`raw` up to its last whole sentence that leaves no speech open."""
    text = Text(raw.rstrip())
    for sentence in reversed(text.sentences):
        spoken = next((s for s in text.dialogue if s.start < sentence.end <= s.end), None)
        closed = spoken is None or (
            spoken.end == sentence.end and spoken.text[-1] in "\"'”’»「」“«"
        )
        if _FINISHED.search(sentence.text) and (closed or (spoken and spoken.text[0] in "—―")):
            return text.raw[: sentence.end]
    return ""


@frozen
class Screened:
    text: str
    #: The finding at which the text was cut.
    fault: Finding | None = None


@frozen
class Screen:
    scene: Scene
    runner: Runner
    #: Which findings are worth stopping for.
    stops_for: Callable[[Finding], bool]

    def __call__(self, kept: str, new: str) -> Screened:
        """The part of `new`, which follows `kept`, that comes before its first fault."""
        for _ in range(PREAMBLE_LINES + 1):
            text = Text(kept + new)
            faults = [
                (finding.span, finding)
                for finding in glance(self.runner, evolve(self.scene, text=text))
                if finding.span and finding.span.end > len(kept) and self.stops_for(finding)
            ]
            if not faults:
                return Screened(new)
            span, fault = min(faults, key=lambda pair: pair[0].start)
            start = max(0, text.sentence_at(span.start).start - len(kept))
            if new[:start].strip() or "debris" not in self.runner.registry.kinds[fault.kind].tags:
                return Screened(new[:start].rstrip(), fault)
            # A preamble or a title comes before the scene, so read on past it.
            new = new[:start] + text.raw[text.sentences_around(span).end :].lstrip()
        return Screened("", fault)


class Watch:
    """Stops a stream at its first fault, or once it has run on past all reason."""

    def __init__(self, screen: Screen, kept: str, most: int) -> None:
        self._screen = screen
        self._kept = kept
        self._most = most
        self._next_look = time.monotonic() + 0.05

    def __call__(self, so_far: str) -> bool:
        tail = so_far[-6:]
        if not re.search(r"""\n|[.!?]["”’']? \S""", tail):
            return True
        if len(so_far.split()) >= self._most:
            return False
        began = time.monotonic()
        if began < self._next_look:
            return True
        fault = self._screen(self._kept, finished(so_far)).fault
        self._next_look = began + (time.monotonic() - began) / CHECKING_SHARE
        return fault is None


def glance(runner: Runner, scene: Scene) -> list[Finding]:
    """What the streaming checks see in an unfinished draft. This is advice, not a verdict."""
    streaming = (check for check in runner.registry.checks if check.streams)
    return [finding for check in streaming for finding in runner.run(check, scene)[1]]
