from redthread_core import Edit, Repair, Scope, Text, rung
from redthread_repairs.adding import addition, before_the_ending

WORDS_EACH, MOST_WORDS = 90, 250


@rung(Scope.SCENE, cost=22, handles=["owed"], needs_model=True)
def fulfil(repair: Repair) -> Edit | None:
    """Have the model write in what the scene lacks, where its record has the gap."""
    text, owed = repair.scene.text, repair.finding.about
    missing = [claim for record in repair.scene.records for claim in record.of("missing")]
    at, lacking = before_the_ending(text), [owed]
    if gap := next((claim for claim in missing if claim.text in owed), None):
        at = gap.start + Text(gap.quote).paragraphs[0].end
        lacking = [claim.text for claim in missing if claim.start == gap.start]
    words = min(WORDS_EACH * len(lacking), MOST_WORDS)
    added = addition(repair, at, "", "fulfil", words, owed=" ".join(lacking))
    return Edit(at, at, added) if added else None
