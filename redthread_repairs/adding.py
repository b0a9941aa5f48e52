"""Have the model add to a scene, keeping only the sound part of what it writes."""

from typing import Any

from redthread_core import Edit, Repair, Text
from redthread_repairs.asking import ask, sides, without_lead_in
from redthread_repairs.cutting import finished_part

CONTEXT_CHARACTERS = 700


def beats_of(repair: Repair) -> str:
    spec = repair.scene.spec
    return " ".join(beat.intent for beat in spec.beats) or spec.summary


def before_the_ending(text: Text) -> int:
    """Where an addition goes: the last paragraph is the scene's exit, and stays last."""
    return text.paragraphs[-2].end if len(text.paragraphs) > 2 else len(text.raw)


def addition(repair: Repair, at: int, so_far: str, prompt: str, words: int, **fields: Any) -> str:
    """`so_far`, to be inserted at `at`, with more of the model's writing after it."""
    grown, gap = Text(Edit(at, at, so_far).apply(repair.scene.text.raw)), at + len(so_far)
    around = sides(grown, grown.span(gap, gap), CONTEXT_CHARACTERS)
    reply = ask(repair, prompt, 2 * words, briefed=True, words=words, **around, **fields)
    new = finished_part(_without_the_sides(without_lead_in(reply.text), grown))
    offset = gap + 2
    while new:
        faults = repair.faults(Edit(at, at, f"{so_far}\n\n{new}"))
        inside = [f.span.start - offset for f in faults if f.span and f.span.start >= offset]
        if not inside or min(inside) >= len(new):
            return f"{so_far}\n\n{new}"
        new = finished_part(new[: Text(new).sentence_at(min(inside)).start])
    return so_far


def _without_the_sides(reply: str, scene: Text) -> str:
    """A model may hand back the paragraphs round the gap, with its own between them."""
    old = {paragraph.text for paragraph in scene.paragraphs}
    return "\n\n".join(p.text for p in Text(reply).paragraphs if p.text not in old)
