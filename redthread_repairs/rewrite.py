from redthread_core import Edit, Repair, Scope, count_words, rung
from redthread_repairs.adding import beats_of
from redthread_repairs.asking import ask, whole

#: A rewrite that keeps less of the scene's length than this has dodged the fault.
KEEP = 0.6


@rung(Scope.SCENE, cost=50, needs_model=True)
def rewrite(repair: Repair) -> Edit | None:
    """Have the model write the whole scene again. The last resort: it rarely helps."""
    text, target = repair.scene.text, repair.scene.spec.words
    reply = ask(repair, "rewrite", target, rejected=text.raw, words=target, beats=beats_of(repair))
    new = whole(reply)
    enough = count_words(new) >= KEEP * min(target, text.word_count)
    return Edit(0, len(text.raw), new) if new and enough else None
