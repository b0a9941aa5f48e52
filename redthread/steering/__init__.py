"""The author's hand in a run: edits, corrections, rearrangements, and undoing them."""
