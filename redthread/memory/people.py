"""Who is spoken of, and who is dead."""

from __future__ import annotations

import re

from redthread_core import Ledger, Story


def mentioned(words: str, story: Story) -> list[str]:
    """The full names of the cast that `words` speak of, in the order in which they do."""
    places = sorted(
        (found.start(), -len(name), character.name)
        for character in story.cast
        for name in (character.name, *character.aliases)
        if (found := re.search(rf"\b{re.escape(name)}\b", words))
    )
    return list(dict.fromkeys(name for _, _, name in places))


def is_dead(name: str, ledger: Ledger) -> bool:
    death = ledger.current(name, "status")
    return bool(death and death.object == "dead" and death.certain and not death.explained)
