"""Ask for the main plot, and see that it keeps the author's promises."""

from __future__ import annotations

import re
from typing import Any

from attrs import evolve

from redthread.memory.spoilers import as_it_opens
from redthread.memory.wording import share_in, stems
from redthread.planning import keeping
from redthread.planning.asking import (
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
from redthread.planning.blind import blind_plot
from redthread.planning.proofing import spoilers
from redthread.planning.scale import WITH_A_CLOSE, Scale
from redthread.planning.story import Told
from redthread.planning.strands import Strand, events_of
from redthread.planning.turns import (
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

#: Turns come this much thicker after the reveal, which leaves no scene there to be padded.
AFTERMATH = 1.5
#: A model cannot keep a secret if this share of the turns before the reveal tell it.
INDISCREET = 0.25


def ask_for_main(planner: Planner, told: Told, scale: Scale, reveal_at: float) -> Strand:
    story, viewpoints = told.story, told.viewpoints
    truth = keeping.hidden_truth(story.promises)
    before, after = keeping.events_round_the_reveal(story.promises)
    endings = [promise for promise in story.promises if promise.kind == "ending"]
    thicker = 1 if scale.novelette else AFTERMATH
    fewest = keeping.turns_after_the_reveal(story.promises) if scale.long else len(after)
    falling = max(0, round((scale.main_turns - 2) * (1 - reveal_at) * thicker - 0.5), fewest)
    rising = max(2, scale.main_turns - 2 - falling, min(len(before), scale.main_turns))
    claims = [promise.id for promise in (*before, *after)] if scale.long else []
    keeps = {"keeps": list_of(offer(claims), 0, 3)} if claims else {}
    turn = object_schema(**turn_fields(scale), **keeps)
    names = names_schema(story)
    fields: dict[str, Schema] = {"question": TEXT, **({} if truth else {"secret": TEXT})}
    fields |= {"known_to": names, "lie_told": TEXT, "rising": about(turn, rising), "reveal": turn}
    fields |= {"aftermath": about(turn, falling)} if falling else {}
    fields |= {"close": turn, "clues": list_of(clue_schema(scale), 1, scale.clues)}
    # In a short story, each of the author's events is given its place among the turns.
    slots: list[list[str]] = [[] for _ in range(rising)]
    for at, promise in enumerate(before):
        slots[at if len(before) < 3 else at * rising // len(before)].append(promise.text)
    # Shown the twist, a weak model tells it early in words that no check can match.
    blind = None
    if truth and not (scale.long or planner.discreet):
        blind = blind_plot(planner, story, viewpoints[0], slots, scale.scenes >= WITH_A_CLOSE)
        gaps = len(blind.gaps)
        fields = {"question": TEXT, **({"rising": list_of(turn, gaps, gaps)} if gaps else {})}

    def read(answer: dict[str, Any]) -> Reading[tuple[Strand, bool]]:
        answer = blind.completed(answer) if blind else answer
        first = read_turns(answer["rising"])
        later = read_turns(answer["aftermath"]) if falling else []
        reveal, close = read_turns([answer["reveal"]]), read_turns([answer["close"]])
        if not (first and reveal and close):
            raise ValueError(fault("blank", what="a turn's `what_happens`"))
        told = [*first, *reveal, *later, *close]
        lost = keeping.untold(told, [*before, *truth, *after, *endings])
        faults = [fault("left_out", text=promise.text) for promise in lost]
        faults += thin_or_repeated(told, rising + falling + 2)
        secret = " ".join(p.text for p in truth) if truth else one_line(answer["secret"])
        telling = spoilers(planner.runner, story, secret, [turn.events[0] for turn in first])
        early_turns = [turn for turn in first if turn.events[0] in telling]
        # A model that does it this often would only do it again.
        discreet = planner.discreet and len(early_turns) < INDISCREET * len(first)
        if truth and not (scale.long or discreet or blind):
            answer = answer | {"clues": _pointing_to(secret, answer["clues"], story, len(first))}
        clues = [one_line(c[key]) for c in answer["clues"] for key in ("thing_noticed", "meaning")]
        telling += spoilers(planner.runner, story, secret, clues)
        early_lines = (*(turn.events[0] for turn in first), *clues[::2])
        shown = [line for line in early_lines if line in telling]
        faults += [fault("spoiler", text=line) for line in shown if discreet]
        first = [turn for turn in first if turn not in early_turns] or first[:1]
        # What the premise tells after its twist may happen before it, if the planner means it.
        early = [
            p
            for p in after
            if discreet and share_in(p.text, events_of(first)) > share_in(p.text, events_of(later))
        ]
        # Only the premise's first sentence may go ahead of the model's opening.
        place = int(before[:1] != [*story.promises[:1]])
        first = keeping.keeping(first, [*before, *early], place)
        later = keeping.keeping(later, [promise for promise in after if promise not in early])
        revealing = keeping.in_the_authors_words(evolve(reveal[0], keeps=()), truth)
        # A twist that is kept for the very end may follow the ending's own events.
        tail = [first[-1], revealing, *later, evolve(close[0], keeps=())]
        tail = keeping.closing(tail, endings, trusted=discreet)
        thread = Thread(
            "main",
            one_line(answer["question"]) or story.title,
            (),
            main=True,
            secret=secret,
            payoff=" ".join(promise.text for promise in endings) or close[0].events[0],
        )
        strand = Strand(thread, (*first[:-1], *tail), len(first))
        spoilt = telling if discreet else [*telling, *clues[1::2]]
        strand = completed(strand, told, answer, story, spoilt)
        return Reading((strand, discreet), faults if discreet else [])

    def wording(full: bool) -> str:
        if blind:
            return blind.wording()
        promised = {"before": before, "truth": truth, "after": after, "endings": endings}
        counts = {"rising": rising, "falling": falling, "share": round(100 * reveal_at)}
        lead = story.short_name(viewpoints[0])
        shown = {"lead": lead, "alone": not viewpoints[1:], "slots": slots}
        return prompt("plan_main", scale=scale, claims=claims, **promised, **counts, **shown)

    expected = 300 + TURN_TOKENS * (rising + falling + 2 + scale.clues)
    question = Question(
        "the main plot", as_it_opens(story) if blind else story, wording, fields, read, expected
    )
    trusted = planner.discreet
    strand, planner.discreet = planner.ask(question)
    if trusted and not planner.discreet:
        planner.monitor.notice(
            "plan: the model told the secret early, and will not be shown it again until the reveal"
        )
    return strand


def _pointing_to(
    secret: str, clues: list[dict[str, Any]], story: Story, last_rising: int
) -> list[dict[str, Any]]:
    """A weak planner's clues that touch the secret, without their owners' names.

    They go just before the reveal, where the premise gives a scene least to do.
    """
    names = [name for person in story.cast for name in (person.name, *person.aliases)]
    own = stems(secret) - stems(" ".join((as_it_opens(story).premise, *names)))
    owner = re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})['’]s (?=\w+ed\b)")
    return [
        clue
        | {"thing_noticed": owner.sub("", clue["thing_noticed"])}
        | {"planted_in_turn": last_rising, "explained_in_turn": last_rising + 1}
        for clue in clues
        if own & stems(f"{clue['thing_noticed']} {clue['meaning']}")
    ]
