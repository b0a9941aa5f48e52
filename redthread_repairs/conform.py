from redthread_core import Edit, Repair, Scope, rung


@rung(Scope.SCENE, cost=0, handles=["usage"])
def conform(repair: Repair) -> Edit | None:
    """Put the book's usual form in every place where the scene has another."""
    finding, raw = repair.finding, repair.scene.text.raw
    if finding.span is None:
        return None
    places = [(finding.span.start, finding.quote, finding.correction)]
    places += [
        (r.start, r.quote, r.correction) for r in finding.related if r.scene == finding.scene
    ]
    edits = [Edit(at, at + len(old), new) for at, old, new in places if new is not None]
    if not edits:
        return None
    edits.sort(key=lambda edit: edit.start)
    mended = raw[: edits[-1].end]
    for edit in reversed(edits):
        mended = edit.apply(mended)
    return Edit(edits[0].start, edits[-1].end, mended[edits[0].start :])
