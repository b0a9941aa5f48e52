"""The author's changes to a run: edits, corrections, rearrangements, and undoing them."""
