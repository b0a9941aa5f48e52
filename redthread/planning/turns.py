"""Read a thread from a reply: turns that are events, a secret, and its clues."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from attrs import evolve

from redthread.memory.people import mentioned
from redthread.memory.wording import is_much_the_same, stems
from redthread.planning import keeping
from redthread.planning.asking import (
    NUMBER,
    TEXT,
    Schema,
    choice,
    fault,
    list_of,
    offer,
    one_line,
)
from redthread.planning.names import people_called
from redthread.planning.scale import Scale
from redthread.planning.strands import SIZES, Strand, Turn, events_of
from redthread_core import Clue, Story, object_schema

#: A thread's cast is this many of those whom its turns name most.
THREAD_CAST = 4
#: A line that has this share of its words from a secret is that secret again.
BORROWED = 0.6
TURN_TOKENS = 100


def turn_fields(scale: Scale) -> dict[str, Schema]:
    return {"what_happens": TEXT, "title": TEXT, **({"size": choice(SIZES)} if scale.long else {})}


def names_schema(story: Story) -> Schema:
    return list_of(offer(person.name for person in story.cast), 0, len(story.cast))


def clue_schema(scale: Scale) -> Schema:
    innocent = {"taken_for": TEXT} if scale.long else {}
    return object_schema(
        thing_noticed=TEXT,
        **innocent,
        meaning=TEXT,
        planted_in_turn=NUMBER,
        explained_in_turn=NUMBER,
    )


def about(item: Schema, count: int) -> Schema:
    return list_of(item, count - count // 5, count + count // 5)


def read_turns(answers: Sequence[dict[str, Any]]) -> list[Turn]:
    turns = {}
    for answer in answers:
        if event := one_line(answer["what_happens"]):
            name = keeping.name_for(one_line(answer["title"])) or keeping.name_for(event)
            keeps, after = answer.get("keeps"), answer.get("after_main_turn")
            turns[event] = Turn(
                name,
                (event,),
                tuple(map(str, keeps)) if isinstance(keeps, list) else (),
                after if isinstance(after, int) else 0,
                answer["size"] if answer.get("size") in SIZES else SIZES[0],
            )
    return list(turns.values())


def thin_or_repeated(
    turns: Sequence[Turn], wanted: int, others: Sequence[Turn] = ()
) -> Iterator[str]:
    if 2 * len(turns) < wanted:
        yield fault("too_few", found=len(turns), what="turns", wanted=wanted)
    for one, other in combinations((*others, *turns), 2):
        if other in turns and is_much_the_same(one.events[0], other.events[0]):
            yield fault("twice", text=other.events[0])


def _gives_away(cover: str, secret: str, story: Story) -> bool:
    """Asked for the lie, a small model may tell the truth."""
    open_ = " ".join(p.text for p in story.promises if p.kind in ("fact", "event", "person"))
    said = stems(cover) - stems(open_)
    return len(said & stems(secret)) >= BORROWED * len(said) > 0


def completed(
    strand: Strand,
    told: Sequence[Turn],
    answer: dict[str, Any],
    story: Story,
    spoilt: Sequence[str] = (),
) -> Strand:
    """With its people and its clues. `told` are the turns as the reply numbered them, and
    `spoilt` are the lines that may not come before the reveal."""
    named = [name for turn in strand.turns for name in mentioned(events_of([turn]), story)]
    living = [person.name for person in story.cast if person.status != "dead"]
    cast = sorted(dict.fromkeys(n for n in named if n in living), key=lambda n: -named.count(n))
    places = {turn.events[0]: at for at, turn in reversed(list(enumerate(strand.turns)))}

    def index(number: int, otherwise: int) -> int:
        known = 0 < number <= len(told)
        return places.get(told[number - 1].events[0], otherwise) if known else otherwise

    clues, timing = [], []
    given = [
        clue for clue in answer["clues"] if one_line(clue["thing_noticed"]) not in ("", *spoilt)
    ]
    for at, clue in enumerate(given):
        spread = strand.reveal * (2 * at + 1) // (2 * len(given))
        planted = index(clue["planted_in_turn"], spread)
        planted = planted if planted < strand.reveal else spread
        paid = index(clue["explained_in_turn"], strand.reveal)
        paid = max(paid, strand.reveal) if one_line(clue["meaning"]) in spoilt else paid
        timing.append((planted, paid if paid > planted else strand.reveal))
        clue_id = f"{strand.thread.id}-clue{at + 1}"
        clues.append(
            Clue(
                clue_id,
                one_line(clue["thing_noticed"]),
                one_line(clue["meaning"]),
                one_line(str(clue.get("taken_for", ""))),
            )
        )
    secret, cover = strand.thread.secret, one_line(answer["lie_told"])
    thread = evolve(
        strand.thread,
        cast=tuple(cast[:THREAD_CAST] or living[:2]),
        known_to=people_called(answer["known_to"], story) if secret else (),
        cover=cover if secret and not _gives_away(cover, secret, story) else "",
        clues=tuple(clues),
    )
    return evolve(strand, thread=thread, clues=tuple(timing))
