"""A thread as the model tells it, before code lays it on scenes."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import frozen

from redthread_core import Thread

SIZES = ("full", "brief", "set_piece")


@frozen
class Turn:
    #: A few words, which become the name of a state.
    name: str
    events: tuple[str, ...]
    #: The ids of the promises that it keeps.
    keeps: tuple[str, ...] = ()
    #: In a subplot, the number of the main thread's turn that it follows; 0 if it is not known.
    after: int = 0
    #: How much room it needs: one of `SIZES`.
    size: str = "full"


@frozen
class Strand:
    #: Without its states, which the schedule gives it.
    thread: Thread
    turns: tuple[Turn, ...]
    #: The index of the turn in which the secret comes out.
    reveal: int
    #: For each of the thread's clues, the indexes of the turns that plant it and pay it.
    clues: tuple[tuple[int, int], ...] = ()


def events_of(turns: Iterable[Turn]) -> str:
    return " ".join(event for turn in turns for event in turn.events)
