import re

from redthread_core import Edit, Repair, Scope, rung
from redthread_repairs.asking import data
from redthread_repairs.cutting import sentence_removal

#: A longer sentence probably carries something beside its tic.
DISPOSABLE_WORDS = 22


@rung(Scope.SENTENCE, cost=1, handles=["worn", "ornament"])
def prune(repair: Repair) -> Edit | None:
    """Drop the trailing phrase that holds a tic, or a short sentence of narration that is one."""
    text, span = repair.scene.text, repair.finding.span
    if span is None:
        return None
    sentence = text.sentence_at(span.start)
    trailing = re.compile(data()["trailing_phrase"]).finditer(
        text.narration, sentence.start, sentence.end
    )
    edits = [
        Edit(*found.span())
        for found in trailing
        if found.start() < span.end and span.start < found.end()
    ]
    spoken = any(speech.overlaps(sentence) for speech in text.dialogue)
    leant_on = re.compile(data()["leaning"]).match(text.raw, sentence.end + 1)
    short = len(sentence.text.split()) <= DISPOSABLE_WORDS
    if "tic" in repair.kind.tags and short and not (spoken or leant_on):
        edits += filter(None, [sentence_removal(text, span)])
    return next((edit for edit in edits if not repair.faults(edit)), None)
