"""Ask for a subplot, which says where its turns fall among the main plot's."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from redthread.memory.spoilers import as_it_opens
from redthread.memory.wording import share_in
from redthread.planning.asking import (
    NUMBER,
    TEXT,
    Planner,
    Question,
    Reading,
    Schema,
    fault,
    list_of,
    offer,
    one_line,
)
from redthread.planning.proofing import spoilers
from redthread.planning.scale import Scale
from redthread.planning.strands import Strand, events_of
from redthread.planning.turns import (
    BORROWED,
    TURN_TOKENS,
    about,
    clue_schema,
    completed,
    names_schema,
    read_turns,
    thin_or_repeated,
    turn_fields,
)
from redthread.resources import prompt
from redthread_core import Story, Thread, object_schema

#: A subplot is to be settled within this share of the book after its reveal.
SETTLING = 0.25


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
    # A short story's subplot has no need of the main secret, and tends to retell it.
    blind = not (planner.discreet and scale.long) and target < shares[main.reveal]
    rising, falling = max(1, scale.subplot_turns * 3 // 5), scale.subplot_turns // 4
    turn = object_schema(after_main_turn=NUMBER, **turn_fields(scale))
    names = names_schema(story)
    others = [turn for strand in earlier for turn in strand.turns]
    used = events_of(others)
    idle = [c.name for c in story.cast[1:] if not c.status]
    idle.sort(key=lambda name: used.count(story.short_name(name)))
    # Without a trouble of its own, a short story's subplot becomes a rival solution to the mystery.
    fields: dict[str, Schema] = (
        {} if scale.long else {"whose": offer(idle), "private_trouble": TEXT}
    )
    fields |= {"question": TEXT, "bearing": TEXT}
    fields |= {"secret": TEXT, "known_to": names, "lie_told": TEXT} if scale.wide else {}
    fields |= {"rising": about(turn, rising), "reveal": turn}
    fields |= {"aftermath": about(turn, falling)} if falling else {}
    fields |= {"clues": list_of(clue_schema(scale), 0, 2)} if scale.wide else {}

    def read(answer: dict[str, Any]) -> Reading[Strand]:
        answer = {"secret": "", "known_to": [], "lie_told": "", "aftermath": [], "clues": []} | {
            key: answer[key] for key in fields
        }
        first, reveal = read_turns(answer["rising"]), read_turns([answer["reveal"]])
        if not reveal:
            raise ValueError(fault("blank", what="a turn's `what_happens`"))
        later = read_turns(answer["aftermath"])
        told = [*first, *reveal, *later]
        faults = list(thin_or_repeated(told, rising + falling + 1, others))
        if target < shares[main.reveal]:
            lines = [turn.events[0] for turn in (*first, *reveal)]
            early = spoilers(planner.runner, story, main.thread.secret, lines)
            faults += [fault("spoiler", text=line) for line in early]
            first = [turn for turn in first if turn.events[0] not in early]
            if reveal[0].events[0] in early and first:
                first, reveal = first[:-1], first[-1:]
        secret = one_line(answer["secret"])
        thread = Thread(
            f"sub{number}",
            one_line(answer["question"]) or told[0].name,
            (),
            secret=secret if share_in(secret, main.thread.secret) < BORROWED else "",
            payoff=[*reveal, *later][-1].events[0],
        )
        strand = Strand(thread, (*first, *reveal, *later), len(first))
        return Reading(completed(strand, told, answer, story), faults)

    def wording(full: bool) -> str:
        counts = {"rising": rising, "falling": falling, "follows": follows, "settled": settled}
        shown = [evolve(main, turns=main.turns[: main.reveal]), *earlier[1:]] if blind else earlier
        return prompt(
            "plan_subplot", scale=scale, strands=shown, idle=idle[:4], full=full, **counts
        )

    expected = 300 + TURN_TOKENS * (rising + falling + 3)
    seen = as_it_opens(story) if blind else story
    return planner.ask(Question(f"subplot {number}", seen, wording, fields, read, expected))
