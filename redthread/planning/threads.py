"""Ask for the main plot and each subplot: turns that are events, a secret, and its clues."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from attrs import evolve

from redthread.memory.people import mentioned
from redthread.memory.wording import is_much_the_same, share_in, stems
from redthread.planning import keeping
from redthread.planning.asking import (
    NUMBER,
    TEXT,
    Planner,
    Question,
    Reading,
    Schema,
    choice,
    fault,
    list_of,
    offer,
    one_line,
)
from redthread.planning.names import people_called
from redthread.planning.proofing import spoilers
from redthread.planning.scale import Scale
from redthread.planning.story import Told
from redthread.planning.strands import SIZES, Strand, Turn
from redthread.resources import prompt
from redthread_core import Clue, Story, Thread, object_schema

#: A subplot is to be settled within this share of the book after its reveal.
SETTLING = 0.25
#: A thread's cast is this many of those whom its turns name most.
THREAD_CAST = 4
#: A subplot's secret that has this share of its words from the main one is no secret of its own.
BORROWED = 0.6
TURN_TOKENS = 100
#: Turns come this much thicker after the reveal, which leaves no scene there to be padded.
AFTERMATH = 1.5


def ask_for_main(planner: Planner, told: Told, scale: Scale, reveal_at: float) -> Strand:
    story, viewpoints = told.story, told.viewpoints
    truth = keeping.hidden_truth(story.promises)
    before, after = keeping.events_round_the_reveal(story.promises)
    endings = [promise for promise in story.promises if promise.kind == "ending"]
    falling = max(0, round((scale.main_turns - 2) * (1 - reveal_at) * AFTERMATH - 0.5), len(after))
    rising = max(2, scale.main_turns - 2 - falling, min(len(before), scale.main_turns))
    claims = [promise.id for promise in (*before, *after)] if scale.long else []
    keeps = {"keeps": list_of(offer(claims), 0, 3)} if claims else {}
    turn = object_schema(**_turn_fields(scale), **keeps)
    names = list_of(offer(person.name for person in story.cast), 0, len(story.cast))
    fields: dict[str, Schema] = {"question": TEXT, **({} if truth else {"secret": TEXT})}
    fields |= {"known_to": names, "lie_told": TEXT, "rising": _about(turn, rising), "reveal": turn}
    fields |= {"aftermath": _about(turn, falling)} if falling else {}
    fields |= {"close": turn, "clues": list_of(_clue(scale), 1, scale.clues)}

    def read(answer: dict[str, Any]) -> Reading[Strand]:
        first, later = _turns(answer["rising"]), _turns(answer["aftermath"] if falling else [])
        reveal, close = _turns([answer["reveal"]]), _turns([answer["close"]])
        if not (first and reveal and close):
            raise ValueError(fault("blank", what="a turn's `what_happens`"))
        told = [*first, *reveal, *later, *close]
        lost = keeping.untold(told, [*before, *truth, *after, *endings])
        faults = [fault("left_out", text=promise.text) for promise in lost]
        faults += _thin_or_repeated(told, rising + falling + 2)
        secret = " ".join(p.text for p in truth) if truth else one_line(answer["secret"])
        lines = [*(t.events[0] for t in first), *(c["thing_noticed"] for c in answer["clues"])]
        early_lines = spoilers(planner.runner, story, secret, [*map(one_line, lines)])
        faults += [fault("spoiler", text=line) for line in early_lines]
        first = [turn for turn in first if turn.events[0] not in early_lines] or first
        # What the premise tells after its twist may happen before it in the book.
        early = [
            p for p in after if share_in(p.text, _events(first)) > share_in(p.text, _events(later))
        ]
        first = keeping.keeping(first, [*before, *early])
        later = keeping.keeping(later, [promise for promise in after if promise not in early])
        revealing = keeping.in_the_authors_words(evolve(reveal[0], keeps=()), truth)
        last = keeping.closing([revealing, *later, *close], endings, spread=scale.long)
        thread = Thread(
            "main",
            one_line(answer["question"]) or story.title,
            (),
            main=True,
            secret=secret,
            payoff=" ".join(promise.text for promise in endings) or close[0].events[0],
        )
        strand = Strand(thread, (*first, revealing, *later, last), len(first))
        return Reading(_completed(strand, told, answer, story, early_lines), faults)

    def wording(full: bool) -> str:
        promised = {"before": before, "truth": truth, "after": after, "endings": endings}
        counts = {"rising": rising, "falling": falling, "share": round(100 * reveal_at)}
        lead = story.short_name(viewpoints[0])
        # In a short story, each of the author's events is given its place among the turns.
        slots: dict[int, list[str]] = {number: [] for number in range(rising)}
        for at, promise in enumerate(before):
            slots[at if len(before) < 3 else at * rising // len(before)].append(promise.text)
        shown = {"lead": lead, "alone": not viewpoints[1:], "slots": slots.values()}
        return prompt("plan_main", scale=scale, claims=claims, **promised, **counts, **shown)

    expected = 300 + TURN_TOKENS * (rising + falling + 2 + scale.clues)
    return planner.ask(Question("the main plot", story, wording, fields, read, expected))


def ask_for_subplot(
    planner: Planner,
    story: Story,
    scale: Scale,
    earlier: Sequence[Strand],
    shares: Sequence[float],
    target: float,
) -> Strand:
    """`shares` say how far through the book each main turn is, and `target` its own reveal."""
    main, number = earlier[0], len(earlier)
    # Subplots that all waited for the main reveal would come between the climax and the close.
    due = min(
        target + SETTLING, (shares[main.reveal] if target < shares[main.reveal] else 0.9) - 0.01
    )
    follows, settled = (bisect_right(shares, share) for share in (target, due))
    rising, falling = max(1, scale.subplot_turns * 3 // 5), scale.subplot_turns // 4
    turn = object_schema(after_main_turn=NUMBER, **_turn_fields(scale))
    names = list_of(offer(person.name for person in story.cast), 0, len(story.cast))
    fields: dict[str, Schema] = {"question": TEXT, "bearing": TEXT}
    fields |= {"secret": TEXT, "known_to": names, "lie_told": TEXT} if scale.long else {}
    fields |= {"rising": _about(turn, rising), "reveal": turn}
    fields |= {"aftermath": _about(turn, falling)} if falling else {}
    fields |= {"clues": list_of(_clue(scale), 0, 2)} if scale.long else {}

    def read(answer: dict[str, Any]) -> Reading[Strand]:
        answer = {"secret": "", "known_to": [], "lie_told": "", "aftermath": [], "clues": []} | {
            key: answer[key] for key in fields
        }
        first, reveal = _turns(answer["rising"]), _turns([answer["reveal"]])
        if not reveal:
            raise ValueError(fault("blank", what="a turn's `what_happens`"))
        told = [*first, *reveal, *_turns(answer["aftermath"])]
        others = [turn for strand in earlier for turn in strand.turns]
        faults = list(_thin_or_repeated(told, rising + falling + 1, others))
        secret = one_line(answer["secret"])
        thread = Thread(
            f"sub{number}",
            one_line(answer["question"]) or told[0].name,
            (),
            secret=secret if share_in(secret, main.thread.secret) < BORROWED else "",
            payoff=told[-1].events[0],
        )
        return Reading(
            _completed(Strand(thread, tuple(told), len(first)), told, answer, story), faults
        )

    def wording(full: bool) -> str:
        used = _events([turn for strand in earlier for turn in strand.turns])
        idle = [c.name for c in story.cast[1:] if not c.status]
        idle.sort(key=lambda name: used.count(story.short_name(name)))
        counts = {"rising": rising, "falling": falling, "follows": follows, "settled": settled}
        return prompt(
            "plan_subplot", scale=scale, strands=earlier, idle=idle[:4], full=full, **counts
        )

    expected = 300 + TURN_TOKENS * (rising + falling + 3)
    return planner.ask(Question(f"subplot {number}", story, wording, fields, read, expected))


def _turn_fields(scale: Scale) -> dict[str, Schema]:
    return {"what_happens": TEXT, "title": TEXT, **({"size": choice(SIZES)} if scale.long else {})}


def _clue(scale: Scale) -> Schema:
    innocent = {"taken_for": TEXT} if scale.long else {}
    return object_schema(
        thing_noticed=TEXT,
        **innocent,
        meaning=TEXT,
        planted_in_turn=NUMBER,
        explained_in_turn=NUMBER,
    )


def _about(item: Schema, count: int) -> Schema:
    return list_of(item, count - count // 5, count + count // 5)


def _events(turns: Sequence[Turn]) -> str:
    return " ".join(event for turn in turns for event in turn.events)


def _turns(answers: Sequence[dict[str, Any]]) -> list[Turn]:
    turns = {}
    for answer in answers:
        if event := one_line(answer["what_happens"]):
            name = one_line(answer["title"]).rstrip(".") or keeping.name_for(event)
            keeps, after = answer.get("keeps"), answer.get("after_main_turn")
            turns[event] = Turn(
                name,
                (event,),
                tuple(map(str, keeps)) if isinstance(keeps, list) else (),
                after if isinstance(after, int) else 0,
                answer["size"] if answer.get("size") in SIZES else SIZES[0],
            )
    return list(turns.values())


def _thin_or_repeated(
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


def _completed(
    strand: Strand,
    told: Sequence[Turn],
    answer: dict[str, Any],
    story: Story,
    spoilt: Sequence[str] = (),
) -> Strand:
    """With its people and its clues. `told` are the turns as the reply numbered them."""
    named = [name for turn in strand.turns for name in mentioned(_events([turn]), story)]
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
