"""Have the model add to a scene, keeping only the sound part of what it writes."""

from typing import Any

from redthread_core import Edit, Repair, Text
from redthread_repairs.asking import ask, without_lead_in
from redthread_repairs.cutting import finished_part

CONTEXT_CHARACTERS = 900


def beats_of(repair: Repair) -> str:
    spec = repair.scene.spec
    return " ".join(beat.intent for beat in spec.beats) or spec.summary


def before_the_ending(text: Text) -> int:
    """Where an addition goes: the last paragraph is the scene's exit, and stays last."""
    return text.paragraphs[-2].end if len(text.paragraphs) > 2 else len(text.raw)


def addition(repair: Repair, at: int, so_far: str, prompt: str, words: int, **fields: Any) -> str:
    """`so_far`, to be inserted at `at`, with more of the model's writing after it."""
    lead = Text(repair.scene.text.raw[:at] + so_far)
    start = lead.sentence_at(max(0, len(lead.raw) - CONTEXT_CHARACTERS)).start
    reply = ask(repair, prompt, words, context=lead.raw[start:], words=words, **fields)
    new = finished_part(without_lead_in(reply.text))
    offset = at + len(so_far) + 2
    while new:
        faults = repair.faults(Edit(at, at, f"{so_far}\n\n{new}"))
        inside = [f.span.start - offset for f in faults if f.span and f.span.start >= offset]
        if not inside or min(inside) >= len(new):
            return f"{so_far}\n\n{new}"
        new = finished_part(new[: Text(new).sentence_at(min(inside)).start])
    return so_far
