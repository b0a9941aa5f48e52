from redthread_core import Edit, Repair, Scope, count_words, rung
from redthread_repairs.rewording import reword

#: A model asked to redo more than this rewrites the scene, badly.
LONGEST = 250


@rung(Scope.PASSAGE, cost=12, needs_model=True)
def rework(repair: Repair) -> Edit | None:
    """Have the model replace the faulty passage, or the paragraph around a faulty sentence."""
    text, span = repair.scene.text, repair.finding.span
    if span is None:
        return None
    widen = text.paragraphs_around if repair.kind.scope is Scope.SENTENCE else text.sentences_around
    passage = widen(span)
    return reword(repair, passage, "passage") if count_words(passage.text) <= LONGEST else None
