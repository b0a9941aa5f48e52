"""Have the model replace one stretch of the scene."""

from redthread_core import Edit, Repair, Span, Text, count_words, words_in
from redthread_repairs.asking import ask, data, sides, whole
from redthread_repairs.cutting import closing, finished_part, open_marks

CONTEXT_CHARACTERS = 200
#: A replacement may be this many times the length of what it replaces.
GROWTH = 3


def reword(repair: Repair, old: Span, unit: str) -> Edit | None:
    text = repair.scene.text
    in_speech = any(spoken.overlaps(old) for spoken in text.dialogue)
    # Models put narration into a speaker's mouth, which is worse than any MINOR fault.
    if in_speech and not repair.finding.blocks and repair.finding.certain:
        return None
    opened_before, open_after = open_marks(text, old)
    # The model sees, and writes, speech with both its marks.
    shown = opened_before + old.text + closing(open_after)
    limit = max(25, count_words(old.text) * GROWTH)
    reply = ask(
        repair,
        "replace",
        limit,
        one_line="\n" not in old.text,
        unit=unit,
        rejected=shown,
        **sides(text, old, CONTEXT_CHARACTERS),
    )
    new = whole(reply)
    new = finished_part(new if "\n" in old.text else new.partition("\n")[0])
    if not in_speech:
        new = _unquoted(new)
    elif _unquoted(new) != new and _unquoted(shown) == shown:
        return None  # its narration has gone inside the quotation marks
    comments = set(data()["craft_words"].split()) & set(words_in(new)) - set(words_in(old.text))
    if not new or comments or count_words(new) > limit:
        return None
    written = Text(new)
    if opened_before:
        new = new[1:] if written.is_spoken(0) else ""
    if open_after:
        new = new[:-1] if written.is_spoken(len(written.raw) - 1) else ""
    return Edit(old.start, old.end, new) if new else None


def _unquoted(narration: str) -> str:
    """Models like to put their answer in quotation marks."""
    spoken = Text(narration).dialogue
    return narration[1:-1] if spoken and spoken[0].text == narration else narration
