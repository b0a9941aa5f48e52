from attrs import evolve

from redthread_core import Edit, Repair, Scope, count_words, rung
from redthread_repairs.adding import addition, beats_of, before_the_ending

CALLS = 3
#: It asks for what brings the scene to this share of its length; later scenes make up the rest.
AIM = 0.75
#: Below this share of its length, a scene wants a fresh draft and not padding.
WORTH_SAVING = 0.3


@rung(Scope.SCENE, cost=21, handles=["too_short"], needs_model=True)
def expand(repair: Repair) -> Edit | None:
    """Have the model stage what a scene has skipped, before the last paragraph."""
    text, target = repair.scene.text, repair.scene.spec.words
    if text.word_count < target * WORTH_SAVING:
        return None
    at, added = before_the_ending(text), ""
    for call in range(CALLS):
        missing = round(target * AIM) - text.word_count - count_words(added)
        varied = evolve(repair, attempt=repair.attempt * CALLS + call)
        added = addition(varied, at, added, "add", missing, beats=beats_of(repair))
        if added and all(f.kind != "too_short" for f in repair.faults(Edit(at, at, added))):
            return Edit(at, at, added)
    return None
