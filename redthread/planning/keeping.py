"""Give each of the author's promises a turn. Where the model lost one, the author's words stand."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import evolve

from redthread.memory.wording import share_in, stems, unframed
from redthread.planning.strands import Turn, events_of
from redthread.resources import as_sentence
from redthread_core import Promise

#: Shares of a promise's words: turns with the first tell it, and one with the second is about it.
TOLD, TOUCHED = 0.5, 0.25
#: A turn that has fewer words of a clause may have only a name in common with it.
CLAUSE_WORDS = 2
#: A state's name is a label, and no part of the story.
NAME_WORDS = 7
CLAUSE_BREAK = re.compile(r"; |, (?:and|but) (?!that )(?:then )?")


def name_for(event: str) -> str:
    return " ".join(event.split()[:NAME_WORDS]).strip(" ,;:.")


def hidden_truth(promises: Sequence[Promise]) -> list[Promise]:
    """The last run of secret sentences. An earlier twist comes out on the way, as an event does."""
    run: list[Promise] = []
    parted = False
    for promise in promises:
        if promise.kind == "secret":
            run, parted = [*([] if parted else run), promise], False
        else:
            parted |= promise.kind == "event"
    return run


def events_round_the_reveal(promises: Sequence[Promise]) -> tuple[list[Promise], list[Promise]]:
    truth = hidden_truth(promises)
    cut = promises.index(truth[0]) if truth else len(promises)
    before, after = (
        [p for p in part if p.kind in ("event", "secret") and p not in truth]
        for part in (promises[:cut], promises[cut:])
    )
    return before, after


def turns_after_the_reveal(promises: Sequence[Promise]) -> int:
    """The fewest before the close: one for each event, and one for an ending of several."""
    several = any(CLAUSE_BREAK.search(p.text) for p in promises if p.kind == "ending")
    return len(events_round_the_reveal(promises)[1]) + several


def _tells(turns: Sequence[Turn], promise: Promise) -> list[int]:
    """The indexes of the turns that tell a promise, by the model's claim or by their words."""
    claiming = [at for at, turn in enumerate(turns) if promise.id in turn.keeps]
    if share_in(promise.text, events_of([turns[at] for at in claiming])) >= TOUCHED:
        return claiming
    shares = [share_in(promise.text, events_of([turn])) for turn in turns]
    return [shares.index(max(shares))] if max(shares, default=0) >= TOLD else []


def untold(turns: Sequence[Turn], promises: Sequence[Promise]) -> list[Promise]:
    """Those of which the turns have hardly a word."""
    return [p for p in promises if share_in(p.text, events_of(turns)) < TOUCHED]


def keeping(turns: Sequence[Turn], promises: Sequence[Promise], place: int = 0) -> list[Turn]:
    """The turns, marked with the promises that they keep, and with those added that they lack.

    One that is added goes after the promise before it, and the first of them at `place`.
    """
    told = {promise.id: _tells(turns, promise) for promise in promises}
    kept = [
        evolve(turn, keeps=tuple(id_ for id_, where in told.items() if at in where))
        for at, turn in enumerate(turns)
    ]
    for promise in promises:
        if told[promise.id]:
            place = 1 + max(at for at, turn in enumerate(kept) if promise.id in turn.keeps)
            continue
        shares = [share_in(promise.text, events_of([turn])) for turn in kept]
        if max(shares, default=0) >= TOUCHED:
            place = shares.index(max(shares))
            kept[place] = in_the_authors_words(kept[place], [promise])
        else:
            kept.insert(place, Turn(name_for(promise.text), (promise.text,), (promise.id,)))
        place += 1
    return kept


def in_the_authors_words(turn: Turn, promises: Sequence[Promise]) -> Turn:
    return evolve(
        turn,
        events=tuple(dict.fromkeys((*turn.events, *(promise.text for promise in promises)))),
        keeps=(*turn.keeps, *(promise.id for promise in promises)),
    )


def closing(turns: Sequence[Turn], endings: Sequence[Promise], trusted: bool) -> list[Turn]:
    """The last turns, with the ending in them once.

    The author's words go to the last, less any clause that a `trusted` model has told earlier.
    """
    closed, last = list(turns), len(turns) - 1
    for promise in endings:
        clauses = CLAUSE_BREAK.split(promise.text)
        homes = [_home(clause, turns) if trusted else last for clause in clauses]
        for at in set(homes) - {last}:
            closed[at] = evolve(closed[at], keeps=(*closed[at].keeps, promise.id))
        left = [clause for clause, at in zip(clauses, homes, strict=True) if at == last]
        if left:
            rest = promise.text if left == clauses else as_sentence(", and ".join(left))
            closed[last] = in_the_authors_words(closed[last], [evolve(promise, text=rest)])
    return closed


def _home(clause: str, turns: Sequence[Turn]) -> int:
    """The turn that tells most of a clause of the ending, if it tells enough; else the last."""
    wanted = stems(unframed(clause, "ending"))
    shared, at = max((len(wanted & stems(events_of([t]))), at) for at, t in enumerate(turns))
    return at if shared >= max(CLAUSE_WORDS, TOLD * len(wanted)) else len(turns) - 1
